"""QIR is valid by Quantinuum's own validator, and reads back as the circuit that was written."""

from dataclasses import replace
from math import pi

import pytest

import qdcc
from qdcc.compiler.devices.quantinuum import quantinuum_device
from qdcc.compiler.formats.from_qir import from_qir
from qdcc.compiler.formats.qir import qir
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from qdcc.support.diagnostics import Source
from tests.helpers import ROOT, close, score_of

qir_qis = pytest.importorskip("qir_qis")

HELIOS = quantinuum_device("Helios")


def written(circuit):
    return qir(circuit, HELIOS, HELIOS.dialect.qir)


def read_back(compiled):
    sizes = compiled.describe()["readout"]["sizes"]
    circuit = from_qir(Source("circuit.ll", compiled.to_bytes("qir").decode()), list(sizes.items()))
    return replace(circuit, readout=compiled.circuit.readout)


@pytest.mark.parametrize("test", ["inverse", "bell"])
@pytest.mark.parametrize("example", ["where.qdc", "similarity.qdc"])
def test_qir_for_helios_passes_its_validator(example, test):
    for compiled in qdcc.compile(ROOT / "examples" / example, random_weights=1, device="Helios", test=test):
        assert qir_qis.validate_qir(qir_qis.qir_ll_to_bc(compiled.to_bytes().decode())) is None


def test_the_validator_refuses_qir_for_h2():
    compiled, _ = qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=1, device="H2-2")
    with pytest.raises(qir_qis.ValidationError):
        qir_qis.validate_qir(qir_qis.qir_ll_to_bc(compiled.to_bytes("qir").decode()))


@pytest.mark.parametrize("device", ["Helios", "H2-2"])
@pytest.mark.parametrize("test", ["inverse", "bell"])
def test_qir_reads_back_with_its_score_and_its_price(device, test):
    compilation = qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=1, device=device, test=test)
    assert any(gate.bit and gate.name != "measure" for each in compilation for gate in each.circuit.gates)
    for compiled in compilation:
        circuit = read_back(compiled)
        assert score_of(circuit) == close(score_of(compiled.circuit))
        assert compiled.device.price(circuit) == compiled.cost.price


def test_bits_keep_their_places_across_registers_and_idle_qubits_are_dropped():
    order = [*range(399, -1, -2), 400, *range(2, 400, 2)]  # nothing measures into bit 0, and bit 400 is not scored
    gates = [*(Gate("measure", (5,), (), bit) for bit in order), Gate("phased_x", (5,), (pi, 0.0), 33)]
    text = written(Circuit(6, 400, tuple(gates)))
    registers = [(f"c{number or ''}", 32 if number < 12 else 16) for number in range(13)]
    assert from_qir(Source("many.ll", text), registers) == Circuit(
        1, 400, tuple(gate._replace(qubits=(0,)) for gate in gates)
    )


@pytest.mark.parametrize("text", ["", "OPENQASM 2.0;", written(Circuit(1, 0, (Gate("h", (0,)),)))])
def test_other_text_is_refused(text):
    with pytest.raises(qdcc.QdccError, match=r"`odd\.ll` is not QIR that qdcc wrote"):
        from_qir(Source("odd.ll", text), [])
