"""On qiskit-ibm-runtime's local mode, and on a stand-in for its service that is held to the real signatures."""

import copy
import json
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock, create_autospec

import pytest
import qiskit_ibm_runtime
from qiskit import qasm3
from qiskit.circuit import IfElseOp
from qiskit.transpiler import InstructionProperties
from qiskit_ibm_runtime.exceptions import RuntimeInvalidStateError, RuntimeJobNotFound
from qiskit_ibm_runtime.fake_provider import FakeManilaV2

import qdcc
from qdcc.compiler.formats.from_qasm import from_qasm
from qdcc.compiler.formats.from_qiskit import from_qiskit
from qdcc.compiler.formats.qpy import to_qiskit
from qdcc.experiments.vendors.ibm_runtime import IbmRuntime
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from qdcc.support.diagnostics import Source
from tests.helpers import ROOT, close, run_command

WHERE = ROOT / "examples" / "where.qdc"
OPTIONS = {"target": "ibm", "device": "manila", "random_weights": 1}


def instance(name, pricing):
    return {
        "crn": f"crn:{name}",
        "name": name,
        "plan": "open" if pricing == "free" else "flex",
        "pricing_type": pricing,
    }


def remote_job(id, result):
    """A job that has finished and cost 3 s. Its usage is 0 until it is settled, as the library's is."""
    job = create_autospec(qiskit_ibm_runtime.RuntimeJobV2, instance=True)
    job.job_id.return_value, job.status.return_value, job.result.side_effect = id, "DONE", result
    job.bill = {"status": "complete", "qpu_charge_time_seconds": 3}
    job.metrics.side_effect = lambda: {"usage": job.bill}
    job.usage.side_effect = lambda: 0 if job.bill["status"] == "pending" else job.bill["qpu_charge_time_seconds"]

    def cancel():
        if job.status() not in ("QUEUED", "RUNNING"):
            raise RuntimeInvalidStateError("Job cannot be cancelled")
        job.status.return_value = "CANCELLED"

    job.cancel.side_effect = cancel
    return job


@pytest.fixture
def service(monkeypatch):
    """Hands out a snapshot as the live backend. The real sampler simulates a job when its result is asked for.

    As in the library, a new service has its last instance active, sends jobs by default to the first, and sees the
    jobs of the active one. Decoupling and twirling are slow to simulate, so they run only if `is_faithful` is set.
    """
    kind = create_autospec(qiskit_ibm_runtime.QiskitRuntimeService)
    service, run = kind.return_value, qiskit_ibm_runtime.Sampler.run
    service.device, service.started = copy.deepcopy(FakeManilaV2()), []
    service.instances.return_value = [instance("trial", "free"), instance("lab", "paid"), instance("dept", "paid")]
    service.active_account.return_value, service.is_faithful = {}, False

    def opened():
        service.active_instance.return_value = service.instances()[-1]["crn"]
        return service

    def backend(name, instance, use_fractional_gates):
        service.device._instance = instance or service.instances()[0]["crn"]
        return service.device

    def recorded(sampler, pubs, *, shots):
        if sampler.backend() is not service.device:
            return run(sampler, pubs, shots=shots)
        simulated = sampler if service.is_faithful else qiskit_ibm_runtime.Sampler(service.device)
        job = remote_job(f"job-{len(service.started)}", lambda: run(simulated, pubs, shots=shots).result())
        sent = {"cap": sampler.options.max_execution_time, "tags": sampler.options.environment.job_tags}
        sent["options"] = sampler.options
        service.started.append(SimpleNamespace(job=job, pubs=pubs, shots=shots, crn=service.device._instance, **sent))
        return job

    def jobs(instance, job_tags=None, limit=10, include_mocks=False):
        service.active_instance.return_value = instance
        if service.backend.call_args.args[0].startswith("mock_") and not include_mocks:
            return []
        return [each.job for each in service.started if each.crn == instance and job_tags in (None, each.tags)]

    def job(id):
        for remote in jobs(service.active_instance(), include_mocks=True):
            if remote.job_id() == id:
                return remote
        raise RuntimeJobNotFound(id)

    kind.side_effect, service.backend.side_effect = opened, backend
    service.jobs.side_effect, service.job.side_effect = jobs, job
    monkeypatch.setattr(qiskit_ibm_runtime, "QiskitRuntimeService", kind)
    monkeypatch.setattr(qiskit_ibm_runtime.Sampler, "run", recorded)
    return service


def write_copies(folder, copies, gates=()):
    """Write so many tasks, each with one circuit of these gates and a measurement."""
    compilation = qdcc.compile(WHERE, **OPTIONS)
    circuit = Circuit(2, 1, (*gates, Gate("measure", (0,), bit=0)))
    tasks = (replace(compilation.circuits[0], task=f"t{n}", stem=f"t{n}", circuit=circuit) for n in range(copies))
    replace(compilation, circuits=tuple(tasks), expects={}).write(folder)


def agree(quote):
    return True


@pytest.mark.parametrize("format", ["qasm", "qpy"])
def test_a_job_is_capped_and_collected_by_its_id(service, tmp_path, format):
    qdcc.compile(WHERE, **OPTIONS).write(tmp_path, format)
    submission = qdcc.submit(tmp_path, shots=2000, max_cost=9.5)
    assert (submission.quote.cost, submission.quote.unit) == (4, "s")  # 2 s, and 4,000 shots of a little over 250 µs
    service.backend.assert_called_once_with("ibm_manila", instance=None, use_fractional_gates=False)
    assert [each.cap for each in service.started] == [9]
    simulated = qdcc.run(WHERE, shots=20_000, noise=True, **OPTIONS).scores["where_is_mina"]
    assert qdcc.collect(tmp_path).raw.scores["where_is_mina"] == close(simulated, 0.1)
    qdcc.collect(tmp_path)
    service.started[0].job.result.assert_called_once()


@pytest.mark.parametrize("mitigate", [True, False])
def test_a_job_has_its_shots_and_is_corrected_by_the_calibration_of_the_day(service, tmp_path, mitigate):
    service.is_faithful = True
    write_copies(tmp_path, 1, [Gate("x", (0,))])
    (job,) = qdcc.submit(tmp_path, shots=67, max_cost=9, mitigate=mitigate).sent
    options, figures = service.started[0].options, service.device.properties().qubit_property(0)
    assert (options.dynamical_decoupling.enable, bool(options.twirling.enable_measure)) == (mitigate, mitigate)
    of_zero, of_one = figures["prob_meas1_prep0"][0], figures["prob_meas0_prep1"][0]
    if mitigate:
        of_zero = of_one = (of_zero + of_one) / 2
    assert job.readout_errors == (((of_zero, of_one),),)
    collected = qdcc.collect(tmp_path)
    tally = collected.tallies["t0"]["library"]
    assert (tally.shots, collected.raw.scores["t0"]["library"]) == (67, tally.score)
    assert tally.score < 0.3
    assert collected.scores["t0"]["library"] == close((tally.score - of_one) / (1 - of_zero - of_one))


def test_a_discourse_is_collected_with_its_outcomes(service, tmp_path, discourses):
    options = {**OPTIONS, "tasks": ["one", "bare"]}
    qdcc.compile(discourses, **options).write(tmp_path)
    qdcc.submit(tmp_path, shots=4000, max_cost=9)
    collected, simulated = qdcc.collect(tmp_path), qdcc.run(discourses, shots=10**6, noise=True, **options)
    for task in options["tasks"]:
        assert collected.raw.scores[task] == close(simulated.scores[task], 0.1)


@pytest.mark.parametrize("device", ["ibm_manila", "mock_manila"])
def test_a_job_whose_id_was_lost_is_found_by_its_tag(service, tmp_path, device):
    qdcc.compile(WHERE, **OPTIONS).write(tmp_path)
    (job,) = qdcc.submit(tmp_path, shots=10, max_cost=9, device=device).sent
    ledger = tmp_path / "jobs.json"
    ledger.write_text(ledger.read_text().replace(f'"{job.id}"', "null"))
    assert qdcc.submit(tmp_path, shots=10, max_cost=9, device=device).earlier == (job,)
    assert len(service.started) == 1


@pytest.mark.parametrize(("name", "vendors"), [("Manila", "ibm_manila"), ("mock_manila", "mock_manila")])
def test_a_rehearsal_is_kept_apart_and_a_device_is_collected_by_the_name_it_was_sent_to(
    service, tmp_path, name, vendors
):
    qdcc.compile(WHERE, **OPTIONS).write(tmp_path)
    qdcc.submit(tmp_path, shots=7, local=True)
    assert "simulated on this computer" in str(qdcc.collect(tmp_path).warnings[0])
    with pytest.raises(qdcc.QdccError, match="there are jobs on `fake_manila`"):
        qdcc.collect(tmp_path, device=name)
    qdcc.submit(tmp_path, shots=10, max_cost=9, device=name)
    service.backend.assert_called_once_with(vendors, instance=None, use_fractional_gates=False)
    collected = qdcc.collect(tmp_path, device=name)
    assert (collected.tallies["where_is_mina"]["library"].shots, collected.warnings) == (10, ())


def test_an_interrupted_simulation_is_never_asked_of_ibm(service, tmp_path, monkeypatch):
    qdcc.compile(WHERE, **OPTIONS).write(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(IbmRuntime, "poll", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            qdcc.submit(tmp_path, shots=7, device=FakeManilaV2())
    with pytest.raises(qdcc.QdccError, match="no job is on record"):
        qdcc.collect(tmp_path)
    assert not service.mock_calls
    assert len(qdcc.submit(tmp_path, shots=7, local=True).sent) == 1


def test_a_circuit_is_checked_against_the_live_calibration(service, tmp_path):
    compilation = qdcc.compile(WHERE, **OPTIONS)
    compilation.write(tmp_path)
    pair = next(gate.qubits for gate in compilation.circuits[0].circuit.gates if len(gate.qubits) == 2)
    service.device.target.update_instruction_properties("cx", pair, InstructionProperties(error=1.0))
    with pytest.raises(qdcc.QdccError, match=r"(?s)does not fit ibm_manila as it is today.*out of order"):
        qdcc.submit(tmp_path, shots=10, max_cost=9)
    assert not service.started


def test_a_circuit_for_another_lattice_is_refused(tmp_path):
    qdcc.compile(WHERE, target="ibm", random_weights=1).write(tmp_path)
    with pytest.raises(qdcc.QdccError, match="it has no"):
        qdcc.submit(tmp_path, shots=10, max_cost=9, device=FakeManilaV2())


def test_a_plain_yes_gives_a_cap_and_a_stated_cap_must_leave_the_margin(service, tmp_path, capsys):
    qdcc.compile(WHERE, **OPTIONS).write(tmp_path)
    status, _, messages = run_command(capsys, "submit", tmp_path, "--shots", 2000, "--max-cost", 5.9)
    assert (status, service.started) == (1, [])
    assert "give `--max-cost 6` or more" in messages
    messages = run_command(capsys, "submit", tmp_path, "--shots", 2000, "--yes")[2]
    assert "4.00 s, billed to the IBM instance `trial` (open plan). With a margin of 50%, the cap is 6.00 s" in messages
    assert [each.cap for each in service.started] == [6]


@pytest.mark.parametrize("cap", [29, 29.99, 31, 100.5])
def test_whole_caps_leave_each_job_its_margin_and_keep_to_the_total_across_a_break(service, tmp_path, cap):
    def stop(done, total):
        raise KeyboardInterrupt

    qdcc.compile(WHERE, **OPTIONS).write(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        qdcc.submit(tmp_path, shots=20_100, max_cost=cap, progress=stop)
    submission = qdcc.submit(tmp_path, shots=20_100, max_cost=cap)
    estimates = [job.estimate for job in (*submission.earlier, *submission.sent)]
    assert estimates == [8, 8, 3]
    assert all(each.cap >= 1.5 * estimate for each, estimate in zip(service.started, estimates, strict=True))
    assert cap - 3 < sum(each.cap for each in service.started) <= cap


@pytest.mark.parametrize(("delay", "copies", "jobs"), [(4e-3, 200, 2), (1.0, 2, 4)])
@pytest.mark.parametrize("consent", [{"confirm": agree}, {"max_cost": 1e9}])
def test_jobs_are_split_to_end_within_three_hours(service, tmp_path, delay, copies, jobs, consent):
    service.device.default_rep_delay = delay
    write_copies(tmp_path, copies)
    qdcc.submit(tmp_path, shots=10_000, **consent)
    assert len(service.started) == jobs
    assert sum(len(each.pubs) * each.shots for each in service.started) == copies * 10_000
    assert all(1.5 * (2 + len(each.pubs) * each.shots * delay) <= each.cap <= 10_800 for each in service.started)


def test_a_shot_too_long_for_any_job_is_refused(service, tmp_path):
    service.device.default_rep_delay = 7200
    write_copies(tmp_path, 1)
    with pytest.raises(qdcc.QdccError, match=r"(?s)too large for one job.*10,800 s"):
        qdcc.submit(tmp_path, shots=1, confirm=agree)


def test_jobs_are_split_by_broadcasts(service, tmp_path):
    if "if_else" not in service.device.target:
        service.device.target.add_instruction(IfElseOp, name="if_else")
    feed_forward = (Gate("measure", (1,), bit=1), Gate("x", (0,), bit=1))
    write_copies(tmp_path, 1, feed_forward * 2401)
    with pytest.raises(qdcc.QdccError, match=r"(?s)2,401 conditional gates.*--feed-forward off"):
        qdcc.submit(tmp_path, shots=10, confirm=agree)
    write_copies(tmp_path, 4, feed_forward * 800)
    qdcc.submit(tmp_path, shots=10, confirm=agree)
    assert [sum(pub.count_ops()["if_else"] for pub in each.pubs) for each in service.started] == [2400, 800]


def test_a_job_that_reached_its_cap_is_not_sent_again_with_the_same_cap(service, tmp_path):
    qdcc.compile(WHERE, **OPTIONS).write(tmp_path)
    qdcc.submit(tmp_path, shots=2000, confirm=agree)
    for _ in range(2):
        last = service.started[-1]
        last.job.status.return_value, last.job.bill["qpu_charge_time_seconds"] = "ERROR", last.cap
        qdcc.submit(tmp_path, shots=2000, confirm=agree, retry=True)
    assert [each.cap for each in service.started] == [6, 9, 14]


@pytest.mark.parametrize("name", ["lab", "crn:lab"])
def test_the_instance_that_pays_is_chosen_and_recorded_with_the_bill(service, tmp_path, capsys, name):
    write_copies(tmp_path, 1)
    assert "instance `lab` (flex" in run_command(capsys, "submit", tmp_path, "--shots", 9, "-y", "--instance", name)[2]
    (sent,) = service.started
    sent.job.bill["status"] = "pending"
    assert [job.spent for job in qdcc.collect(tmp_path).jobs] == [None]
    sent.job.bill["status"] = "complete"
    assert "Spent 3.00 s." in run_command(capsys, "collect", tmp_path)[1]
    (record,) = json.loads((tmp_path / "jobs.json").read_text())["jobs"]
    assert (sent.crn, record["instance"], record["spent"]) == ("crn:lab", "crn:lab", 3)


def test_qdcc_never_picks_among_paid_instances(service, tmp_path):
    write_copies(tmp_path, 1)
    del service.instances.return_value[0]
    with pytest.raises(qdcc.QdccError, match="`--instance`: `lab`, `dept`"):
        qdcc.submit(tmp_path, shots=9, max_cost=9)
    with pytest.raises(qdcc.QdccError, match="did you mean `dept`"):
        qdcc.submit(tmp_path, shots=9, max_cost=9, instance="Dept")
    assert not service.started
    service.active_account.return_value = {"instance": "crn:lab"}
    assert "`lab`" in qdcc.submit(tmp_path, shots=9, max_cost=9).quote.payer
    service.active_account.return_value = {}
    service.backends.side_effect = lambda name, instance: [service.device] if instance == "crn:lab" else []
    assert "`lab`" in qdcc.submit(tmp_path, shots=10, max_cost=9).quote.payer


def test_nothing_is_sent_if_the_library_ignores_the_instance_that_was_chosen(service, tmp_path):
    """It does that for an account that was saved with a name that several instances have."""
    write_copies(tmp_path, 1)
    service.device._instance = "crn:dept"
    service.backend.side_effect = lambda *_, **__: service.device
    with pytest.raises(qdcc.QdccError, match="would bill `crn:dept` and not `lab`"):
        qdcc.submit(tmp_path, shots=9, max_cost=9, instance="lab")
    assert not service.started


def test_cancelling_spares_other_tasks_and_keeps_a_job_that_has_finished(service, tmp_path):
    write_copies(tmp_path, 2)
    for shots in (5, 12):
        qdcc.submit(tmp_path, shots=shots, max_cost=9)
    service.started[1].job.status.return_value = "RUNNING"
    spared = qdcc.cancel(tmp_path, tasks=["t0"])
    assert spared.cancelled == ()
    assert "also holds circuits of other tasks" in str(spared.warnings[0])
    assert qdcc.cancel(tmp_path).to_json() == {"cancelled": ["job-1"], "stopping": [], "spent": {"s": 3}}
    assert qdcc.collect(tmp_path).tallies["t0"]["library"].shots == 5


@pytest.mark.parametrize(
    "gates",
    [
        (Gate("sx", (12,)), Gate("rz", (3,), (-1e-07,)), Gate("x", (0,)), Gate("cz", (12, 3)), Gate("cx", (0, 1))),
        (Gate("ecr", (1, 0)), Gate("rzz", (2, 1), (0.1 + 0.2,)), Gate("reset", (2,))),
        (Gate("measure", (2,), bit=40), Gate("rz", (1,), (0.5,), 40), Gate("x", (1,), bit=40)),
    ],
)
def test_the_quick_reader_agrees_with_qiskits(gates):
    circuit = Circuit(13, 2, (*gates, *(Gate("measure", (q,), bit=q) for q in range(3))), outcome=1)
    text = replace(qdcc.compile(WHERE, **OPTIONS).circuits[0], circuit=circuit).qasm()
    read = from_qasm(Source("a.qasm", text))
    assert read == from_qiskit(qasm3.loads(text))
    assert (read.gates, read.tested, read.outcome) == (circuit.gates, 2, 1)


@pytest.mark.parametrize("line", ["rz(pi/2) $0;", "c[9] = measure $0;", "x q[0];", "x $0; x $1;"])
def test_the_quick_reader_skips_no_line(line):
    with pytest.raises(qdcc.QdccError, match=r"a\.qasm:3:1"):
        from_qasm(Source("a.qasm", f"OPENQASM 3.0;\nbit[1] c;\n{line}\n"))


def test_a_dynamic_circuit_is_read_back():
    gates = (Gate("sx", (2,)), Gate("measure", (2,), bit=1), Gate("rz", (1,), (0.5,), 1), Gate("reset", (2,)))
    circuit = Circuit(3, 1, (*gates, Gate("rzz", (1, 2), (0.25,)), Gate("measure", (1,), bit=0)))
    assert from_qiskit(to_qiskit(circuit, None)) == circuit
