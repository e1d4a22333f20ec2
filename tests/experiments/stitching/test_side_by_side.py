from dataclasses import replace
from itertools import combinations

import pytest
from qiskit_ibm_runtime.utils.validations import validate_isa_circuits

from qdcc.compiler.cost import cost_of
from qdcc.compiler.devices.ibm import ibm_device
from qdcc.experiments.stitching.placements import KEPT_FIDELITY
from qdcc.experiments.stitching.stitcher import Stitcher
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from qdcc.testing.reference.simulate import zeros
from qdcc.testing.scoring import operations_of, score_of


@pytest.mark.parametrize("name", ["fez", "sherbrooke"])  # the second has directed couplers
def test_circuits_run_apart_on_good_qubits_and_keep_their_scores(circuits_for, name):
    circuits = {(own.task, own.label): own for own in circuits_for(target="ibm", device=name)[:2]}
    device, stitcher = ibm_device(name), Stitcher(list(circuits.values()))
    wanted = dict.fromkeys(circuits, 1000)
    (program,) = programs = stitcher.programs(wanted)
    assert any(slot.compiled.circuit != circuits[slot.key].circuit for slot in program.slots)
    assert all(programs.shots[key] >= 1000 for key in circuits)

    whole = program.compiled
    validate_isa_circuits([whole.to_qiskit()], device.backend.target)
    assert program.cost == pytest.approx(2 + program.shots * (whole.cost.duration + 250e-6))
    assert stitcher.price(wanted) == program.cost < Stitcher(list(circuits.values()), stitch=False).price(wanted)
    for key, compiled, bits in program.slots:
        assert compiled.cost.fidelity >= KEPT_FIDELITY * circuits[key].cost.fidelity
        score = zeros(operations_of(whole.circuit), [("c", bit) for bit in bits])
        assert score == pytest.approx(score_of(circuits[key].circuit))
    for first, second in combinations([slot.compiled.circuit.used_qubits() for slot in program.slots], 2):
        assert not any(a == b or (a, b) in device.couplers or (b, a) in device.couplers for a in first for b in second)


def with_gates(compiled, label, gates, tested=1):
    circuit = Circuit(compiled.circuit.qubits, tested, tuple(gates))
    return replace(compiled, label=label, circuit=circuit, cost=cost_of(circuit, compiled.device))


def test_a_circuit_in_separate_pieces_is_moved_too(circuits_for):
    measures = [Gate("measure", (20,), bit=0), Gate("measure", (23,), bit=1)]
    stitcher = Stitcher([with_gates(circuits_for(target="ibm", device="fez")[0], "two", measures, tested=2)])
    (program,) = stitcher.programs(dict.fromkeys(stitcher.per_shot, 10))
    assert (program.shots, len(program.compiled.circuit.used_qubits())) == (1, 20)


def test_a_circuit_on_no_qubits_fills_only_the_bits_that_a_program_may_have(circuits_for):
    empty = with_gates(circuits_for(target="ibm", device="fez")[0], "empty", [])
    stitcher = Stitcher([empty])
    (program,) = stitcher.programs(dict.fromkeys(stitcher.per_shot, 2 * empty.device.most_bits))
    assert (program.shots, len(program.slots)) == (2, empty.device.most_bits)


def test_a_job_keeps_to_the_limit_on_broadcasts_and_each_pays_one_fee(circuits_for):
    template = circuits_for(target="ibm", device="fez")[0]
    gates = [Gate("measure", (20,), bit=1), *[Gate("x", (21,), bit=1)] * 1000, Gate("measure", (21,), bit=0)]
    stitcher = Stitcher([with_gates(template, label, gates) for label in "abc"])
    programs = stitcher.programs(dict.fromkeys(stitcher.per_shot, 10))
    assert [len(job.programs) for job in programs.jobs] == [2, 1]
    for_shots = 10 * (250e-6 + programs[0].compiled.cost.duration + 1000 * 2e-6)
    assert [program.cost - for_shots for program in programs] == pytest.approx([2, 0, 2])


@pytest.mark.parametrize("stitch", [True, False])
def test_very_many_shots_fill_whole_jobs(circuits_for, stitch):
    stitcher = Stitcher(circuits_for(target="ibm", device="fez")[:2], stitch)
    wanted = dict(zip(stitcher.per_shot, (10**15, 12_345_678), strict=True))
    programs = stitcher.programs(wanted)
    assert all(programs.shots[key] >= count for key, count in wanted.items())
    assert {len(job.programs) for job in programs.jobs[:-1]} == {300}
    assert max(program.shots for program in programs.runs) == 10_000


def test_the_delay_between_shots_is_the_devices_own():
    assert [ibm_device(name).time_price.repetition_delay for name in ("fez", "miami")] == [250e-6, 4e-3]
