"""IBM's means against noise, held to what the sampler's own preparation of a job accepts."""

from dataclasses import replace

import pytest
from qiskit_ibm_runtime.executor_sampler.prepare import prepare
from qiskit_ibm_runtime.options_models import SamplerOptions

from qdcc.compiler.cost import estimate
from qdcc.compiler.devices.calibration import Calibrated, Calibration
from qdcc.compiler.devices.ibm import IbmDevice, ibm_device
from qdcc.compiler.devices.ibm_snapshots import snapshot_backend
from qdcc.compiler.formats.qpy import to_qiskit
from qdcc.experiments.vendors.ibm_mitigation import (
    Mitigation,
    readout_errors_of,
    twirled_shots,
    with_quick_instructions,
)
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate

START = (Gate("sx", (0,)), Gate("sx", (1,)), Gate("cz", (0, 1)))
END = (Gate("measure", (1,), bit=0), Gate("measure", (0,), bit=1))
PLAIN = Circuit(2, 2, (*START, *END))
WITH_RESET = Circuit(2, 2, (*START, Gate("reset", (0,)), *START, *END))
MEASURES_EARLY = Circuit(2, 2, (*START, END[1], Gate("reset", (0,)), *START, END[0]))
FEEDS_FORWARD = Circuit(2, 1, (*START, Gate("measure", (0,), bit=1), Gate("x", (1,), bit=1), END[0]))


def sent(circuit, device):
    circuit = replace(circuit, qubits=device.size)
    return with_quick_instructions(to_qiskit(circuit, device), circuit, device, device.backend.target)


@pytest.mark.parametrize(
    ("circuit", "expected"),
    [
        (PLAIN, Mitigation(True, True, True)),
        (WITH_RESET, Mitigation(True, True, False)),
        (MEASURES_EARLY, Mitigation(True, False, False)),
        (FEEDS_FORWARD, Mitigation()),
    ],
)
def test_the_sampler_accepts_what_is_turned_on_and_takes_the_shots_that_were_ordered(circuit, expected):
    device = ibm_device("boston")
    assert Mitigation.of([PLAIN, circuit]) == expected
    options = SamplerOptions(**expected.sampler_options(1000))
    program, _ = prepare([sent(circuit, device)], options, 1000, backend=device.backend)
    (item,) = program.items
    assert (item.size(), item.size() * program.shots) == (50 if expected.twirls_measurements else 1, 1000)
    assert ("delay" in item.circuit.count_ops()) == expected.decouples


def test_fractional_gates_are_not_twirled():
    device = IbmDevice.of(snapshot_backend("fractional"))
    circuit = Circuit(2, 2, (Gate("rx", (0,), (0.3,)), Gate("rzz", (0, 1), (0.3,)), *END))
    mitigation = Mitigation.of([circuit])
    assert mitigation == Mitigation(True, True, False)
    options = SamplerOptions(**mitigation.sampler_options(10))
    program, _ = prepare([sent(circuit, device)], options, 10, backend=device.backend)
    assert program.items[0].circuit.count_ops()["rzz"] == 1


def test_the_gates_of_a_long_circuit_are_not_twirled():
    assert Mitigation.of([PLAIN.with_gates(START * 301 + END)]) == Mitigation(True, True, False)


def test_twirling_adds_hardly_any_shots():
    for shots in range(1, 10_001):
        randomisations, shots_of_each = twirled_shots(shots)
        assert 0 <= randomisations * shots_of_each - shots <= min(10, 0.02 * shots)
        assert randomisations >= min(shots, 16)


@pytest.mark.parametrize(
    ("name", "reset", "measure"),
    [("boston", "reset_2", "measure_2"), ("fez", "reset", "measure")],
)
def test_quick_instructions_are_sent_where_a_device_has_them(name, reset, measure):
    device = ibm_device(name)
    with_reset = sent(WITH_RESET, device)
    assert [each.name for each in with_reset.data[3:]] == [reset, "sx", "sx", "cz", "measure", "measure"]
    assert estimate(WITH_RESET, device)[1] == pytest.approx(with_reset.estimate_duration(device.backend.target))
    assert [each.name for each in sent(FEEDS_FORWARD, device).data[3:]] == [measure, "if_else", "measure"]


@pytest.mark.parametrize(
    ("duration", "error", "expected"),
    [(1.0, 0.015, ("reset_2", 1.0, 0.016)), (2.0, 0.01, ("reset", 2.0, 0.011)), (1.0, 0.1, ("reset", 2.0, 0.011))],
)
def test_a_quick_reset_is_used_only_if_it_is_quicker_and_not_much_worse(duration, error, expected):
    errors = {"measure": 0.01, "measure_2": error, "x": 0.001, "sx": 0.001, "reset": 0.0, "reset_2": 0.0}
    calibration = Calibration(
        "one",
        frozenset({*errors, "rz", "cz"}),
        {(name, (0,)): value for name, value in errors.items()},
        {("reset", (0,)): 2.0, ("reset_2", (0,)): duration},
        [(None, None)],
    )
    device, reset = Calibrated(calibration), Gate("reset", (0,))
    assert (device.instruction_for(reset, 0), device.duration(reset), device.error(reset)) == pytest.approx(expected)


def test_readout_errors_follow_each_bit_to_its_qubit_and_twirling_evens_them():
    device = ibm_device("boston")
    properties = device.backend.properties()
    of_zero, of_one = (properties.qubit_property(0, name)[0] for name in ("prob_meas1_prep0", "prob_meas0_prep1"))
    assert of_zero != of_one
    assert readout_errors_of(PLAIN, device, properties, is_twirled=False)[1] == (of_zero, of_one)
    assert readout_errors_of(PLAIN, device, properties, is_twirled=True)[1] == ((of_zero + of_one) / 2,) * 2
    assert len(readout_errors_of(FEEDS_FORWARD, device, properties, is_twirled=False)) == 1
    assert readout_errors_of(PLAIN.with_gates(END[1:]), device, properties, is_twirled=False)[0] == (0, 0)
