"""Against a stand-in whose every call is bound to the real qnexus's signature, and that returns qnexus's own types."""

import inspect
import json
import re
import sys
from dataclasses import replace
from datetime import datetime
from io import StringIO
from operator import attrgetter
from types import SimpleNamespace
from unittest.mock import Mock
from uuid import uuid4

import pyqir
import pytest
from pytket import Qubit
from pytket.backends.backendresult import BackendResult
from pytket.utils.outcomearray import OutcomeArray

import qdcc
from qdcc.experiments.records.folder import read_folder
from qdcc.experiments.records.ledger import open_ledger
from qdcc.experiments.vendors.registry import Account, vendor_for
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate
from tests.helpers import ROOT, close, run_command

qnexus = pytest.importorskip("qnexus")
references = qnexus.models.references
Status = qnexus.models.job_status.JobStatusEnum


class StandIn:
    """Three shots in four read zero on every tested bit. Scratch bits always read one."""

    def __init__(self):
        self.QuantinuumConfig, self.HeliosConfig = qnexus.QuantinuumConfig, qnexus.HeliosConfig
        self.models, self.exceptions = qnexus.models, qnexus.exceptions
        self.sent, self.uploaded = [], {}
        self.before_start = self.after_start = lambda: None
        self.project = references.ProjectRef(**self._named("qdcc"), contents_modified=datetime.now())
        self.projects = SimpleNamespace(get_or_create=self._as("projects.get_or_create", lambda **_: self.project))
        self.circuits = SimpleNamespace(upload=self._as("circuits.upload", self._upload))
        self.qir = SimpleNamespace(upload=self._as("qir.upload", self._upload_qir))
        calls = {"get": self._get, "results": self._results, "cost": self._cost, "cancel": self._cancel}
        self.jobs = SimpleNamespace(**{name: self._as(f"jobs.{name}", call) for name, call in calls.items()})
        self.start_execute_job = self._as("start_execute_job", self._start)

    @staticmethod
    def _as(name, function):
        signature = inspect.signature(attrgetter(name)(qnexus))
        return lambda *values, **named: function(**signature.bind(*values, **named).arguments)

    @staticmethod
    def _named(name, description=None):
        return {"id": uuid4(), "annotations": qnexus.models.annotations.Annotations(name=name, description=description)}

    def _upload(self, circuit, project, name):
        reference = references.CircuitRef(**self._named(name), project=project)
        self.uploaded[reference.id] = circuit
        return reference

    def _upload_qir(self, qir, name, project):
        """Only the text is kept, since a module must not be left for another thread to collect."""
        reference = references.QIRRef(**self._named(name), project=project)
        self.uploaded[reference.id] = str(pyqir.Module.from_bitcode(pyqir.Context(), qir))
        return reference

    def _start(self, **call):
        self.before_start()
        assert len(call["programs"]) == len(call["n_shots"]) == len(call["max_cost"]) == 1
        assert call["n_shots"][0] <= 10_000
        job = references.ExecuteJobRef(
            **self._named(call["name"], call.get("description")),
            last_status=Status.COMPLETED,
            last_message="why",
            project=call["project"],
        )
        self.sent.append(SimpleNamespace(job=job, **call))
        self.after_start()
        return job

    def _get(self, id=None, name=None):
        for call in self.sent:
            if str(call.job.id) == id or call.name == name:
                return call.job
        raise qnexus.exceptions.ZeroMatches

    def _call(self, job):
        return next(call for call in self.sent if call.job is job)

    def _cost(self, job):
        return getattr(self._call(job), "billed", 6.0)

    def _cancel(self, job):
        if job.last_status is Status.COMPLETED:
            raise RuntimeError("409 Conflict")
        job.last_status = Status.CANCELLING if job.last_status is Status.RUNNING else Status.CANCELLED

    def _results(self, job, allow_incomplete=False):
        call = self._call(job)
        assert allow_incomplete or job.last_status is Status.COMPLETED
        if not (shots := getattr(call, "taken", call.n_shots[0] * (job.last_status is Status.COMPLETED))):
            fields = {"job_type": references.JobType.EXECUTE, "last_status": Status.ERROR, "last_message": "no ions"}
            return [references.IncompleteJobItemRef(**self._named("item"), project=self.project, **fields)]
        if call.backend_config.type == "HeliosConfig":
            return [self._raw_result(call, shots)]
        bits = self.uploaded[call.programs[0].id].bits[::-1]
        rows = [[int(bit.reg_name != "c" or shot % 4 == 0) for bit in bits] for shot in range(shots)]
        reference = references.ExecutionResultRef(**self._named("result"), project=self.project)
        reference._result = BackendResult(c_bits=bits, shots=OutcomeArray.from_readouts(rows))
        reference._result_version = references.ResultVersions.DEFAULT  # so the real method has nothing to fetch
        return [reference]

    def _raw_result(self, call, shots):
        """Outcomes read 1, which is 10 with bit 0 first. Any version but the raw one would have to be fetched."""
        names = re.findall(r'c"(\w+)\\00"', self.uploaded[call.programs[0].id])
        rows = [
            [[f"USER:INT:{name}", int(name != "c" or shot % 4 == 0)] for name in names] + [["METRICS:INT:c", 7]]
            for shot in range(shots)
        ]
        reference = references.ExecutionResultRef(**self._named("result"), project=self.project, result_type="QSYS")
        reference._result = references.QsysResult(getattr(call, "damage", list)(rows))
        reference._result_version = references.ResultVersions.RAW
        return reference


@pytest.fixture
def nexus(monkeypatch):
    monkeypatch.setitem(sys.modules, "qnexus", stand_in := StandIn())
    return stand_in


def compiled(folder, seed=1, format="qasm"):
    compilation = qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=seed)
    compilation.write(folder, format)
    return compilation


def saved_ids(folder):
    return [job["id"] for job in json.loads((folder / "jobs.json").read_text())["jobs"]]


@pytest.mark.parametrize("format", ["qasm", "pytket"])
def test_submit_and_collect(nexus, tmp_path, format):
    compilation = compiled(tmp_path, format=format)
    submission = qdcc.submit(tmp_path, shots=12_000, max_cost=1000)
    assert submission.quote.cost == close(sum(circuit.cost.hqc(12_000) for circuit in compilation))
    assert [call.n_shots for call in nexus.sent] == [[10_000], [2000]] * 2
    assert sum(call.max_cost[0] for call in nexus.sent) == close(1000)
    assert {call.backend_config.device_name for call in nexus.sent} == {"H2-2"}
    kinds = {command.op.type.name for circuit in nexus.uploaded.values() for command in circuit.get_commands()}
    assert {"PhasedX", "ZZPhase"} <= kinds <= {"PhasedX", "Rz", "ZZPhase", "ZZMax", "Measure", "Reset", "Conditional"}
    assert saved_ids(tmp_path) == [str(call.job.id) for call in nexus.sent]
    assert qdcc.collect(tmp_path).scores == {"where_is_mina": {"library": 0.75, "harbour": 0.75}}


@pytest.mark.parametrize(
    "consent", [{}, {"max_cost": 1}, {"confirm": lambda _: False}, {"max_cost": 1, "confirm": lambda _: True}]
)
def test_nothing_is_sent_without_consent(nexus, tmp_path, consent):
    compiled(tmp_path)
    with pytest.raises(qdcc.QdccError, match=r"(?s)nothing was sent.*200 shots in 2 jobs on H2-2 .* HQC"):
        qdcc.submit(tmp_path, shots=100, **consent)
    assert not nexus.sent
    assert not nexus.uploaded


def test_submitting_again_sends_only_what_is_owed(nexus, tmp_path):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    assert qdcc.submit(tmp_path, shots=100).sent == ()
    qdcc.submit(tmp_path, shots=140, max_cost=99)
    assert [call.n_shots[0] for call in nexus.sent] == [100, 100, 40, 40]
    assert qdcc.collect(tmp_path).tallies["where_is_mina"]["library"][:2] == (105, 140)


@pytest.mark.parametrize("moment", ["before_start", "after_start"])
@pytest.mark.parametrize("fault", [KeyboardInterrupt, TimeoutError])
def test_an_interrupted_submission_neither_pays_twice_nor_loses_a_job(nexus, tmp_path, moment, fault):
    def stop_at_the_second_job():
        if len(saved_ids(tmp_path)) == 2:
            assert saved_ids(tmp_path) == [str(nexus.sent[0].job.id), None]
            raise fault

    compiled(tmp_path)
    setattr(nexus, moment, stop_at_the_second_job)
    with pytest.raises(qdcc.QdccError if fault is TimeoutError else fault):
        qdcc.submit(tmp_path, shots=100, max_cost=99)
    setattr(nexus, moment, lambda: None)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    assert len(nexus.sent) == 2
    assert saved_ids(tmp_path) == [str(call.job.id) for call in nexus.sent]


def test_pending_and_failed_jobs(nexus, tmp_path):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    nexus.sent[0].job.last_status, nexus.sent[1].job.last_status = Status.QUEUED, Status.DEPLETED
    with pytest.raises(qdcc.QdccError, match=r"(?s)failed: DEPLETED: why.*1 job is not finished"):
        qdcc.collect(tmp_path)
    assert qdcc.submit(tmp_path, shots=100, max_cost=99).sent == ()
    assert len(qdcc.submit(tmp_path, shots=100, max_cost=99, retry=True).sent) == 1
    nexus.sent[0].job.last_status = Status.COMPLETED
    assert qdcc.collect(tmp_path).scores["where_is_mina"] == {"library": 0.75, "harbour": 0.75}
    assert len(saved_ids(tmp_path)) == 3


@pytest.mark.parametrize("status", [Status.TERMINATED, Status.ERROR, Status.CANCELLED, Status.COMPLETED])
def test_the_shots_of_a_job_that_was_stopped_are_kept_and_not_bought_again(nexus, tmp_path, status):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    nexus.sent[0].job.last_status, nexus.sent[0].taken = status, 60
    collected = qdcc.collect(tmp_path)
    assert collected.tallies["where_is_mina"]["library"][:2] == (45, 60)
    assert "after 60 of its 100 shots" in str(collected.warnings[0])
    assert qdcc.submit(tmp_path, shots=100, max_cost=99).sent == ()
    assert [job.shots for job in qdcc.submit(tmp_path, shots=100, max_cost=99, retry=True).sent] == [40]


def test_a_completed_job_without_a_result_has_failed(nexus, tmp_path):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    nexus.sent[0].taken = 0
    with pytest.raises(qdcc.QdccError, match="failed: ERROR: no ions"):
        qdcc.collect(tmp_path)


def test_a_job_that_cannot_be_fetched_does_not_hold_up_the_others(nexus, tmp_path):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    qdcc.submit(tmp_path, shots=140, max_cost=99)
    hidden = nexus.sent.pop(0)
    collected = qdcc.collect(tmp_path)
    assert [tally.shots for tally in collected.tallies["where_is_mina"].values()] == [40, 140]
    (warning,) = collected.warnings
    assert f"`{hidden.job.id}` could not be fetched: qnexus reports ZeroMatches" in str(warning)
    nexus.sent.append(hidden)
    assert qdcc.collect(tmp_path).tallies["where_is_mina"]["library"].shots == 140


def test_a_device_has_one_record_however_it_is_spelt(nexus, tmp_path):
    compiled(tmp_path)
    for name in ("h2", "h2-2", None):
        qdcc.submit(tmp_path, shots=100, max_cost=99, device=name)
    assert [call.backend_config.device_name for call in nexus.sent] == ["H2-2"] * 2
    assert qdcc.collect(tmp_path, device="H2").scores


def test_other_weights_and_other_devices_are_never_pooled(nexus, tmp_path):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    compiled(tmp_path, seed=2)
    with pytest.raises(qdcc.QdccError, match="no job is on record"):
        qdcc.collect(tmp_path)
    qdcc.submit(tmp_path, shots=40, max_cost=99)
    qdcc.submit(tmp_path, shots=8, max_cost=99, device="H2-2E")
    with pytest.raises(qdcc.UsageError, match="`H2-2`, `H2-2E`"):
        qdcc.collect(tmp_path)
    assert qdcc.collect(tmp_path, device="H2-2").tallies["where_is_mina"]["library"].shots == 40
    assert len(saved_ids(tmp_path)) == 6


def test_a_compile_just_before_the_lock_is_taken_is_seen(nexus, tmp_path, monkeypatch):
    seeds = iter([2, 3])

    def after_a_compile(folder):
        compiled(folder, next(seeds))
        return open_ledger(folder)

    compiled(tmp_path)
    monkeypatch.setattr("qdcc.experiments.vendors.jobs.open_ledger", after_a_compile)
    assert len(qdcc.submit(tmp_path, shots=100, max_cost=99).sent) == 2
    with pytest.raises(qdcc.QdccError, match="no job is on record"):
        qdcc.collect(tmp_path)


def test_jobs_that_a_compile_left_unfetched_are_collected_from_its_subfolder(nexus, tmp_path):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    compiled(tmp_path, seed=2)
    assert qdcc.collect(tmp_path / "earlier-1").scores == {"where_is_mina": {"library": 0.75, "harbour": 0.75}}


def test_two_submissions_cannot_run_at_once(nexus, tmp_path):
    compiled(tmp_path)
    with pytest.raises(qdcc.QdccError, match="another qdcc is submitting"):
        qdcc.submit(tmp_path, shots=1, confirm=lambda _: qdcc.submit(tmp_path, shots=1, max_cost=99))
    assert not nexus.sent


@pytest.mark.parametrize(
    ("flags", "terminal", "typed", "jobs"),
    [
        ([], False, "y\n", 0),
        ([], True, "n\n", 0),
        ([], True, "y\n", 2),
        (["--yes"], False, "", 2),
        (["--max-cost", 99], False, "", 2),
    ],
)
def test_the_command_shows_the_cost_and_needs_a_cap_or_a_yes(
    nexus, tmp_path, capsys, monkeypatch, flags, terminal, typed, jobs
):
    compiled(tmp_path)
    monkeypatch.setattr(sys, "stdin", keyboard := StringIO(typed))
    keyboard.isatty = lambda: terminal
    status, _, messages = run_command(capsys, "submit", tmp_path, "--shots", 100, *flags)
    assert (status, len(nexus.sent)) == (0 if jobs else 1, jobs)
    assert "on H2-2 will cost about" in messages


def test_a_plain_yes_caps_each_job_at_its_estimate_and_a_stated_margin(nexus, tmp_path, capsys):
    compilation = compiled(tmp_path)
    messages = run_command(capsys, "submit", tmp_path, "--shots", 100, "--yes")[2]
    caps = [1.1 * circuit.cost.hqc(100) for circuit in compilation]
    assert [call.max_cost[0] for call in nexus.sent] == close(caps)
    assert f"billed to your default Nexus group. With a margin of 10%, the cap is {sum(caps):.2f} HQC" in messages


def test_the_group_that_pays_and_the_bill_are_on_record(nexus, tmp_path, capsys):
    compiled(tmp_path)
    assert "group `optics`" in run_command(capsys, "submit", tmp_path, "--shots", 100, "-y", "--group", "optics")[2]
    assert [call.user_group for call in nexus.sent] == ["optics"] * 2
    nexus.sent[0].billed, nexus.sent[1].billed = 6.25, 0.0  # qnexus's 0 for a cost that it does not know
    assert "Spent 6.25 HQC, with no bill for 1 job." in run_command(capsys, "collect", tmp_path)[1]
    nexus.sent[1].billed = 6.5
    assert json.loads(run_command(capsys, "collect", tmp_path, "--json")[1])["spent"] == {"HQC": 12.75}
    records = json.loads((tmp_path / "jobs.json").read_text())["jobs"]
    assert [(job["payer"], job["spent"]) for job in records] == [("the Nexus group `optics`", n) for n in (6.25, 6.5)]


def test_a_bill_that_cannot_be_fetched_costs_no_shots(nexus, tmp_path):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    nexus.jobs.cost = Mock(side_effect=TimeoutError)
    collected = qdcc.collect(tmp_path)
    assert collected.tallies["where_is_mina"]["library"].shots == 100
    assert ["the cost of the job" in str(warning) for warning in collected.warnings] == [True, True]


@pytest.mark.parametrize("jobs_before_the_break", [1, 2, 3])
@pytest.mark.parametrize("room", [1, 3])
def test_a_command_that_is_run_again_after_a_break_keeps_to_its_cap(nexus, tmp_path, jobs_before_the_break, room):
    def stop():
        if len(nexus.sent) == jobs_before_the_break:
            raise KeyboardInterrupt

    cap = room * sum(circuit.cost.hqc(12_000) for circuit in compiled(tmp_path))
    nexus.after_start = stop
    with pytest.raises(KeyboardInterrupt):
        qdcc.submit(tmp_path, shots=12_000, max_cost=cap)
    qdcc.submit(tmp_path, shots=12_000, max_cost=cap)
    assert [call.n_shots[0] for call in nexus.sent] == [10_000, 2000] * 2
    assert sum(call.max_cost[0] for call in nexus.sent) == close(cap)


def test_a_retry_counts_what_the_failed_jobs_were_billed(nexus, tmp_path):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=15)
    nexus.sent[0].job.last_status = Status.ERROR
    with pytest.raises(qdcc.QdccError, match=r"(?s)added to the earlier jobs.*account for 12.00 HQC"):
        qdcc.submit(tmp_path, shots=100, max_cost=15, retry=True)
    assert [job.cap for job in qdcc.submit(tmp_path, shots=100, max_cost=20, retry=True).sent] == close([8])


def test_unfinished_jobs_of_format_1_count_towards_the_cap_and_are_collected(nexus, tmp_path):
    first, _ = (circuit.cost.hqc(100) for circuit in compiled(tmp_path))
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    record = json.loads((tmp_path / "jobs.json").read_text())["jobs"][0]
    old = {key: record[key] for key in ("name", "device", "circuits", "shots", "id", "counts", "failure", "is_local")}
    (tmp_path / "jobs.json").write_text(json.dumps({"qdcc_jobs": 1, "jobs": [old]}, indent=1))
    assert [job.cap for job in qdcc.submit(tmp_path, shots=100, max_cost=99).sent] == close([99 - first])
    assert qdcc.collect(tmp_path).to_json()["spent"] == {"HQC": 12}


@pytest.mark.parametrize("device", ["H2-2", "Helios"])
@pytest.mark.parametrize(("answer", "is_pending"), [(503, True), (404, False), (410, False)])
def test_a_stopped_job_is_given_up_only_when_nexus_says_that_it_has_no_shots(
    nexus, tmp_path, monkeypatch, device, answer, is_pending
):
    qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=1, device=device).write(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    for call in nexus.sent:
        call.job.last_status, call.taken = Status.ERROR, 60
    # qnexus's own code turns the answer into an error, whose class differs between the devices.
    client = Mock(get=Mock(return_value=Mock(status_code=answer, text="no")))
    results = qnexus.client.results
    monkeypatch.setattr(results, "get_nexus_client", lambda: client)

    def download(item, version=None):
        if version is None:
            return results.fetch_pytket_execution_result_by_id(item.id)
        return results.fetch_qsys_result_by_id(item.id, version)

    monkeypatch.setattr(references.ExecutionResultRef, "download_result", download)
    with pytest.raises(qdcc.QdccError, match="no task has counts"):
        qdcc.collect(tmp_path)
    assert [job.is_pending for job in qdcc.submit(tmp_path, shots=100).earlier] == [is_pending] * 2
    assert client.get.called


@pytest.mark.parametrize("nothing", [[], (), set(), iter([])])
def test_an_empty_list_of_tasks_means_no_task(nexus, tmp_path, nothing):
    compiled(tmp_path)
    assert qdcc.submit(tmp_path, shots=100, max_cost=99, tasks=nothing).sent == ()
    assert not nexus.sent
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    nexus.sent[0].job.last_status = Status.QUEUED
    assert qdcc.cancel(tmp_path, tasks=nothing).cancelled == ()
    assert qdcc.collect(tmp_path, tasks=nothing).to_json()["tasks"] == {}


def test_cancelling_keeps_the_shots_and_the_bill(nexus, tmp_path, capsys):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=12_000, max_cost=1000)
    _, running, retrying, queued = nexus.sent
    running.job.last_status, running.taken = Status.RUNNING, 40
    retrying.job.last_status, retrying.taken = Status.RETRYING, 80
    queued.job.last_status, queued.billed = Status.QUEUED, 0.0
    status, out, _ = run_command(capsys, "cancel", tmp_path)
    assert status == 0
    assert out.startswith("Cancelled 3 jobs.\nSpent 6.00 HQC, with no bill for 1 job.\nStill stopping: 1 job.")
    running.job.last_status = Status.CANCELLED
    collected = qdcc.collect(tmp_path)
    assert [tally.shots for tally in collected.tallies["where_is_mina"].values()] == [10_040, 80]
    assert [job.spent for job in collected.jobs] == [6, 6, 6, 0]
    assert qdcc.submit(tmp_path, shots=12_000, max_cost=1000).sent == ()


def test_jobs_of_circuits_that_were_compiled_again_are_quoted_as_such_and_can_be_cancelled(nexus, tmp_path):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    for call in nexus.sent:
        call.job.last_status = Status.QUEUED
    compiled(tmp_path, seed=2)
    with pytest.raises(qdcc.QdccError, match="leaves out 2 earlier jobs, for circuits that a later compile replaced"):
        qdcc.submit(tmp_path, shots=100)
    qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=1, target="logical").write(tmp_path)
    assert [job.failure for job in qdcc.cancel(tmp_path).cancelled] == ["CANCELLED: why"] * 2


def test_a_job_that_cannot_be_cancelled_is_an_error_and_the_others_are_stopped(nexus, tmp_path, capsys):
    compiled(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    hidden = nexus.sent.pop()
    nexus.sent[0].job.last_status = Status.QUEUED
    status, _, messages = run_command(capsys, "cancel", tmp_path)
    assert (status, nexus.sent[0].job.last_status) == (1, Status.CANCELLED)
    assert f"`{hidden.job.id}` could not be cancelled" in messages
    assert "there are jobs on `H2-2`" in run_command(capsys, "cancel", tmp_path, "--device", "H2-1")[2]


@pytest.mark.parametrize(
    ("device", "mitigate", "is_decoupled"),
    [("H2-2", True, True), ("H2-1E", True, True), ("H2-2", False, False), ("H2-1LE", True, False)],
)
def test_dynamical_decoupling_is_on_where_it_applies(nexus, tmp_path, device, mitigate, is_decoupled):
    compiled(tmp_path)
    folder = read_folder(tmp_path)
    vendor = vendor_for(folder, device, Account(mitigate=mitigate))
    vendor.build(folder.entries)
    vendor.start("job", folder.entries[:1], shots=10, cap=9)
    options = nexus.sent[0].backend_config.model_dump(mode="json")["compiler_options"]
    assert options == ({"apply_DD": True, "DD_threshold_times": [0.03]} if is_decoupled else None)


def test_h2_is_sent_no_gaps_among_its_qubits(nexus, tmp_path):
    compilation = qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=1)
    gapped = Circuit(3, 1, (Gate("measure", (2,), bit=0),))
    circuits = tuple(replace(compiled, circuit=gapped) for compiled in compilation)
    replace(compilation, circuits=circuits).write(tmp_path, "pytket")
    qdcc.submit(tmp_path, shots=10, max_cost=99)
    assert [circuit.qubits for circuit in nexus.uploaded.values()] == [[Qubit(0)]] * 2


def test_without_qnexus(tmp_path, monkeypatch):
    compiled(tmp_path)
    monkeypatch.setitem(sys.modules, "qnexus", None)
    with pytest.raises(qdcc.QdccError, match=r"\.\[nexus\]"):
        qdcc.submit(tmp_path, shots=1, max_cost=99)
    assert not (tmp_path / "jobs.json").exists()


def test_a_discourse_is_quoted_with_its_needs_and_collected_with_its_outcomes(nexus, tmp_path, discourses):
    qdcc.compile(discourses, random_weights=1, tasks=["one"]).write(tmp_path)
    few = qdcc.submit(tmp_path, shots=12, max_cost=1000).quote
    assert f"Too few may be accepted to score a discourse: that takes about {few.shots_needed:,}" in str(few)
    assert qdcc.submit(tmp_path, shots=10_012, max_cost=10_000).quote.shots_needed is None
    assert qdcc.collect(tmp_path).tallies["one"]["out"].outcomes == (0, 0, 0)  # all read 11, which is no topic
    ledger = json.loads((tmp_path / "jobs.json").read_text())
    assert {bits[-3:]: n for bits, n in ledger["jobs"][0]["counts"][0].items()} == {"011": 9, "111": 3}


def compiled_for_helios(folder, seed=1):
    compilation = qdcc.compile(ROOT / "examples" / "where.qdc", random_weights=seed, device="Helios")
    compilation.write(folder)
    return compilation


def test_helios_is_sent_bitcode_with_a_cap_and_its_raw_results_are_scored(nexus, tmp_path):
    compilation = compiled_for_helios(tmp_path)
    with pytest.raises(qdcc.QdccError, match="nothing was sent"):
        qdcc.submit(tmp_path, shots=100)
    assert not nexus.uploaded
    qdcc.submit(tmp_path, shots=100, confirm=lambda _: True, group="optics")
    assert [call.max_cost[0] for call in nexus.sent] == close([1.1 * each.cost.hqc(100) for each in compilation])
    assert [call.backend_config for call in nexus.sent] == [qnexus.HeliosConfig(system_name="Helios-1")] * 2
    assert [call.user_group for call in nexus.sent] == ["optics"] * 2
    assert qdcc.collect(tmp_path).scores == {"where_is_mina": {"library": 0.75, "harbour": 0.75}}


@pytest.mark.parametrize("device", ["Helios-1E", "Helios-1E-lite"])
def test_a_hosted_emulator_of_helios_is_told_the_qubits(nexus, tmp_path, device):
    compilation = compiled_for_helios(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99, device=device)
    assert [call.n_qubits for call in nexus.sent] == [[circuit.cost.qubits] for circuit in compilation]
    assert not any(call.backend_config.targets_hardware_device() for call in nexus.sent)


def test_helios_gives_an_outcome_with_bit_0_least_significant(nexus, tmp_path, discourses):
    qdcc.compile(discourses, random_weights=1, tasks=["one"], device="Helios").write(tmp_path)
    qdcc.submit(tmp_path, shots=12, max_cost=99)
    (job,) = qdcc.collect(tmp_path).jobs
    assert {bits[-2:] for bits in job.counts[0]} == {"10"}


def test_a_stopped_helios_job_keeps_its_whole_shots_even_after_a_compile(nexus, tmp_path):
    compiled_for_helios(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    for call in nexus.sent:
        call.job.last_status, call.taken, call.damage = Status.QUEUED, 60, lambda rows: [*rows, [["USER:INT:m", 0]]]
    compiled(tmp_path, seed=2)
    assert [sum(job.counts[0].values()) for job in qdcc.cancel(tmp_path).cancelled] == [60, 60]


def test_a_helios_result_that_cannot_be_read_leaves_its_job_open(nexus, tmp_path):
    compiled_for_helios(tmp_path)
    qdcc.submit(tmp_path, shots=100, max_cost=99)
    nexus.sent[0].damage = lambda rows: [[["OTHER", 0]] for _ in rows]
    with pytest.raises(qdcc.QdccError, match="no shot of the result holds every scored register"):
        qdcc.collect(tmp_path)
    assert qdcc.submit(tmp_path, shots=100, max_cost=99, retry=True).sent == ()


@pytest.mark.parametrize("format", ["qasm", "qir"])
def test_helios_is_not_sent_files_for_h2(nexus, tmp_path, format):
    compiled(tmp_path, format=format)
    with pytest.raises(qdcc.QdccError, match="compile the same program with `--device Helios`"):
        qdcc.submit(tmp_path, shots=100, max_cost=99, device="helios")
    assert not nexus.uploaded
