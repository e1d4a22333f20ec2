from collections import Counter
from dataclasses import replace
from itertools import combinations

import pyqir
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytket.circuit import OpType
from pytket.extensions.quantinuum import QuantinuumAPIOffline, QuantinuumBackend
from pytket.qasm import circuit_from_qasm_str

import qdcc
from qdcc.compiler.cost import cost_of
from qdcc.compiler.devices.device import Device, Price
from qdcc.compiler.devices.quantinuum import quantinuum_device
from qdcc.compiler.formats.registers import bit_count
from qdcc.experiments.stitching.stitcher import Stitcher
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from qdcc.support.diagnostics import UsageError
from qdcc.testing import discourses, stories
from qdcc.testing.reference.simulate import distribution
from qdcc.testing.scoring import operations_of

H2 = quantinuum_device()


def chances(circuit, bits):
    return Counter(distribution(operations_of(circuit), [("c", bit) for bit in bits]))


def with_circuit(compiled, label, circuit):
    return replace(compiled, label=label, circuit=circuit, cost=cost_of(circuit, compiled.device))


def billed(program):
    """The price of a program's file by the published formula."""
    circuit = circuit_from_qasm_str(program.compiled.to_bytes().decode())
    assert QuantinuumBackend("H2-2", api_handler=QuantinuumAPIOffline()).valid_circuit(circuit)
    kinds = Counter(getattr(command.op, "op", command.op).type for command in circuit)
    spam = circuit.n_qubits + kinds[OpType.Measure] + kinds[OpType.Reset]
    return 5 + program.shots * (kinds[OpType.PhasedX] + 10 * kinds[OpType.ZZPhase] + 5 * spam) / 5000


def test_each_slot_keeps_its_distribution_and_is_independent_of_the_others():
    seen = Counter()

    @settings(max_examples=9, database=None, derandomize=True)
    @given(st.lists(stories(least_verbs=3) | discourses(), min_size=2, max_size=2))
    def check(examples):
        circuits = []
        for number, example in enumerate(examples):
            compiled = qdcc.compile(qdcc.loads(example.source), weights=example.words, target="quantinuum", level=1)
            circuits.append(replace(compiled.circuits[0], task=str(number)))
        assume(all(own.circuit.qubits <= 5 and own.circuit.scored <= 4 for own in circuits))
        stitcher = Stitcher(circuits)
        (program,) = stitcher.programs(dict(zip(stitcher.per_shot, (2, 1), strict=True)))
        alone = {(own.task, own.label): chances(own.circuit, range(own.circuit.scored)) for own in circuits}
        for first, second in combinations(program.slots, 2):
            together = chances(program.compiled.circuit, [*first.bits, *second.bits])
            product = Counter({a + b: p * q for a, p in alone[first.key].items() for b, q in alone[second.key].items()})
            assert max(abs(together[bits] - product[bits]) for bits in together | product) < 1e-8
        seen["stitched"] += len(program.slots) == 3

    check()
    assert seen["stitched"] >= 4


def test_scratch_bits_are_shared_and_still_condition_the_right_gates(circuits_for):
    template = circuits_for(target="quantinuum")[0]

    def copying(angle):
        turn, flip = Gate("phased_x", (0,), (angle, 0.0)), Gate("phased_x", (1,), (3.141592653589793, 0.0), bit=1)
        return Circuit(2, 1, (turn, Gate("measure", (0,), bit=1), flip, Gate("measure", (1,), bit=0)))

    circuits = [with_circuit(template, "one", copying(3.141592653589793)), with_circuit(template, "zero", copying(0.0))]
    stitcher = Stitcher(circuits)
    (program,) = stitcher.programs(dict(zip(stitcher.per_shot, (2000, 1000), strict=True)))
    assert [slot.compiled.label for slot in program.slots] == ["one", "one", "zero"]
    assert bit_count(program.compiled.circuit) == 4
    assert chances(program.compiled.circuit, range(3)) == pytest.approx({(1, 1, 0): 1})
    assert program.cost == pytest.approx(billed(program), rel=1e-12)


def test_the_cost_is_that_of_the_file(circuits_for):
    circuits = circuits_for(target="quantinuum")[:2]
    wide = with_circuit(circuits[0], "idle", replace(circuits[0].circuit, qubits=20))
    stitcher = Stitcher([*circuits, wide])
    wanted = dict(zip(stitcher.per_shot, (7, 14, 35), strict=True))
    (program,) = stitcher.programs(wanted)
    assert (program.shots, len(program.slots)) == (7, 8)
    assert stitcher.price(wanted) == program.cost == pytest.approx(billed(program), rel=1e-12)


def test_a_full_program_keeps_to_the_bits_that_the_vendor_states(circuits_for):
    (machine,) = (own for own in QuantinuumAPIOffline().get_machine_list() if own["name"] == "H2-2")
    coin = Circuit(1, 1, (Gate("measure", (0,), bit=1), Gate("measure", (0,), bit=0)))
    stitcher = Stitcher([with_circuit(circuits_for(target="quantinuum")[0], "coin", coin)])
    programs = stitcher.programs(dict.fromkeys(stitcher.per_shot, 10**15))
    assert len(programs.runs) <= 3
    assert programs[-1] in programs.runs
    assert sum(programs.shots.values()) >= 10**15
    assert programs[0].shots == machine["max_n_shots"]
    assert bit_count(programs[0].compiled.circuit) == machine["n_classical_registers"]


def test_programs_keep_to_the_cap_on_gates(circuits_for):
    stitcher = Stitcher(circuits_for(target="quantinuum")[:2])
    program = stitcher.programs(dict.fromkeys(stitcher.per_shot, 10**9))[0]
    assert bit_count(program.compiled.circuit) <= H2.most_bits
    assert 0.9 * H2.most_gates < len(program.compiled.circuit.gates) <= H2.most_gates
    assert len(program.compiled.to_bytes()) < 4_000_000


def test_a_program_for_helios_is_qir(circuits_for):
    stitcher = Stitcher(circuits_for(target="quantinuum", device="helios")[:2])
    (program,) = stitcher.programs(dict(zip(stitcher.per_shot, (1, 2), strict=True)))
    text = program.compiled.to_bytes().decode()
    assert pyqir.Module.from_ir(pyqir.Context(), text).verify() is None
    assert "call void @__quantum__qis__reset__body" in text


def test_counts_are_split_by_slot_and_pooled_by_circuit(circuits_for):
    template = circuits_for(target="quantinuum")[0]
    measures = (Gate("measure", (0,), bit=0), Gate("measure", (1,), bit=1))
    circuits = [
        with_circuit(template, "one", Circuit(1, 1, measures[:1])),
        with_circuit(template, "two", Circuit(2, 1, measures, outcome=1)),
    ]
    stitcher = Stitcher(circuits)
    one, two = stitcher.per_shot
    (program,) = stitcher.programs({two: 3, one: 6})
    assert program.split({"0110": 2, "1101": 1}) == {one: {"0": 2, "1": 4}, two: {"10": 2, "01": 1}}
    with pytest.raises(UsageError, match="a string of 4 bits"):
        program.split({"011": 3})


def test_without_stitching_each_program_is_a_circuit_with_its_own_fee(circuits_for):
    first, second = circuits = circuits_for(target="quantinuum")[:2]
    stitcher = Stitcher(circuits, stitch=False)
    programs = stitcher.programs(dict(zip(stitcher.per_shot, (20_001, 4), strict=True)))
    assert [(own.compiled, own.shots) for own in programs] == [
        (first, 10_000),
        (first, 10_000),
        (first, 1),
        (second, 4),
    ]
    assert programs.cost == pytest.approx(first.cost.hqc(20_001) + second.cost.hqc(4))


def test_without_a_price_list_a_shot_costs_one(circuits_for):
    stitcher = Stitcher(circuits_for(target="logical")[:2])
    wanted = dict(zip(stitcher.per_shot, (10**15, 4), strict=True))
    assert (stitcher.unit, stitcher.fee, stitcher.price(wanted)) == ("shots", 0, 10**15 + 4)
    assert [program.shots for program in stitcher.programs(wanted)] == [10**15, 4]
    assert stitcher.price(dict.fromkeys(wanted, 0)) == 0


@pytest.mark.parametrize(("can_reset", "programs"), [(True, 1), (False, 2)])
def test_any_device_with_a_price_and_reset_is_stitched_at_its_own_price(circuits_for, can_reset, programs):
    class Priced(Device):
        def price(self, circuit):
            return Price("coins", len(circuit.gates) ** 0.5, per_job=30)

    device = Priced("mine", 30, can_reset=can_reset)
    stitcher = Stitcher(circuits_for(device=device)[:2])
    made = stitcher.programs(dict.fromkeys(stitcher.per_shot, 3))
    assert len(made) == programs
    assert made.cost == pytest.approx(sum(device.price(own.compiled.circuit).of(3) for own in made))


@pytest.mark.parametrize("count", [-1, 1.5])
def test_shots_must_be_whole(circuits_for, count):
    stitcher = Stitcher(circuits_for(target="logical"))
    with pytest.raises(UsageError, match="whole number"):
        stitcher.price(dict.fromkeys(stitcher.per_shot, count))
