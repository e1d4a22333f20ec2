"""Rehearsals on Quantinuum's own emulators. They cannot share an environment, so PECOS waits for QDCC_THOROUGH."""

import sys
from hashlib import sha256
from math import pi, sqrt
from random import Random
from unittest.mock import Mock

import pytest

import qdcc
from qdcc.compiler.devices.quantinuum import quantinuum_device
from qdcc.compiler.formats.qasm import qasm
from qdcc.compiler.formats.qir import qir
from qdcc.compiler.formats.registers import Registers
from qdcc.experiments.records.folder import Entry, Folder, read_folder
from qdcc.experiments.records.ledger import DeviceJob
from qdcc.experiments.stitching.stitcher import Stitcher
from qdcc.experiments.vendors.registry import Account, vendor_for
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from qdcc.ir.readout import Readout
from tests.helpers import ROOT, THOROUGH, run_command

MODULES = {"Helios-1": "selene_sim", "H2-2": "pytket_pecos"}
RECORDED = {"Helios-1": "Helios-1-selene", "H2-2": "H2-2-pecos"}
WHERE = ROOT / "examples" / "where.qdc"
STORIES = qdcc.loads("""
    noun a, b, c
    box meets(x, y), hums(x)
    scalar one { meets(a, b) meets(b, c) test(c) }
    scalar two { hums(a) meets(a, b) test(a) test(b) }
    scalar three { meets(c, a) meets(a, b) meets(b, c) test(b) }
    scalar four { hums(c) test(c) }
""")


@pytest.fixture(params=["Helios-1", "H2-2"] if THOROUGH else ["Helios-1"])
def machine(request):
    pytest.importorskip(MODULES[request.param])
    return request.param


def rehearsed(circuit, machine, shots, path):
    """The counts of any circuit in the machine's gates, from a file in the machine's own format."""
    device = quantinuum_device(machine)
    text = qir(circuit, device, device.dialect.qir) if device.default_format == "qir" else qasm(circuit, device)
    (path / "program").write_bytes(content := text.encode())
    registers = Registers.of(circuit, device.dialect)
    sizes = tuple((name, registers.sizes[name]) for name in registers.holding(circuit.scored))
    entry = Entry("task", "label", "program", sha256(content).hexdigest(), Readout.ZEROS, sizes, 0, 1, None)
    folder = Folder(path, "quantinuum", machine, device.default_format, (entry,), {}, {})
    vendor = vendor_for(folder, None, Account(local=True))
    vendor.prepare([entry])
    vendor.build([entry])
    vendor.start("job", [entry], shots, cap=1)
    (counts,) = vendor.poll(DeviceJob("job", vendor.device, (entry.key,), shots)).counts
    return counts


def assert_near(share, exact, shots):
    """Emulators draw their own seeds. By Bernstein's inequality, a right one fails this once in 30 million times."""
    assert share == pytest.approx(exact, abs=6 * sqrt(exact * (1 - exact) / shots) + 12 / shots)


def test_a_rehearsal_is_free_survives_a_break_and_agrees_with_the_exact_scores(machine, tmp_path, monkeypatch):
    qdcc.compile(WHERE, random_weights=1, device=machine).write(tmp_path)
    with monkeypatch.context() as broken:
        broken.setattr(
            type(vendor_for(read_folder(tmp_path), RECORDED[machine])), "_run", Mock(side_effect=MemoryError)
        )
        with pytest.raises(qdcc.QdccError, match="reports MemoryError"):
            qdcc.submit(tmp_path, shots=1500, local=True)
    assert len(qdcc.submit(tmp_path, shots=1500, local=True).sent) == 2
    collected = qdcc.collect(tmp_path, device=RECORDED[machine].lower())
    for label, exact in qdcc.evaluate(WHERE, random_weights=1)["where_is_mina"].scores.items():
        assert_near(collected.scores["where_is_mina"][label], exact, 1500)
    assert "simulated on this computer" in str(collected.warnings[0])
    assert {(job.device, job.spent) for job in collected.jobs} == {(RECORDED[machine], 0)}
    for options in ({"device": RECORDED[machine]}, {"device": f"{machine}E", "local": True}):
        assert qdcc.submit(tmp_path, shots=1500, **options).sent == ()


def test_a_stitched_program_gives_each_circuit_its_exact_score(machine, tmp_path):
    exact = qdcc.evaluate(STORIES, random_weights=1)
    circuits = qdcc.compile(STORIES, random_weights=1, device=machine).circuits
    (program,) = Stitcher(circuits).programs({(each.task, each.label): 400 for each in circuits})
    counts = program.split(rehearsed(program.compiled.circuit, machine, program.shots, tmp_path))
    assert len(counts) == len(circuits) == 4
    for (task, label), outcomes in counts.items():
        shots = sum(outcomes.values())
        zeros = sum(n for bits, n in outcomes.items() if "1" not in bits)
        assert shots >= 400
        assert_near(zeros / shots, exact[task].scores[label], shots)


def test_bits_come_back_in_order_from_many_registers(machine, tmp_path):
    """`c10` sorts before `c2` as text, and the full register of ones would be negative as a 32-bit integer."""
    bits = "1" * 32 + "".join(Random(1).choices("01", k=340)) + "110"
    gates = []
    for bit, value in enumerate(bits):
        if value == "1":
            gates.append(Gate("phased_x", (2,), (pi, 0.0)))
        gates += [Gate("measure", (2,), (), bit), Gate("reset", (2,))]
    gates.append(Gate("measure", (2,), (), len(bits)))
    circuit = Circuit(3, len(bits) - 3, tuple(gates), outcome=3)
    assert rehearsed(circuit, machine, 2, tmp_path) == {bits: 2}


def test_a_circuit_too_wide_to_emulate_is_refused(machine, tmp_path):
    circuit = Circuit(40, 40, tuple(Gate("measure", (q,), (), q) for q in range(40)))
    with pytest.raises(qdcc.QdccError, match="nothing was rehearsed, because `program` has 40 qubits"):
        rehearsed(circuit, machine, 1, tmp_path)


@pytest.mark.parametrize(
    ("device", "module", "extra"),
    [("H2-1", "pytket_pecos", "pecos"), ("Helios", "selene_sim", "selene"), ("Helios", "qir_qis", "selene")],
)
def test_a_missing_emulator_is_named_with_its_extra(tmp_path, capsys, monkeypatch, device, module, extra):
    qdcc.compile(WHERE, random_weights=1, device=device).write(tmp_path)
    monkeypatch.setitem(sys.modules, module, None)
    status, _, messages = run_command(capsys, "submit", tmp_path, "--shots", 5, "--local")
    assert status == 1
    assert f"pip install '.[{extra}]'" in messages
    assert not (tmp_path / "jobs.json").exists()
