"""Planned and stitched runs: on a stand-in for Nexus that simulates each program, and on IBM's local mode."""

import json
import sys
from collections import Counter
from math import pi

import pytest
from pytket import OpType
from pytket.backends.backendresult import BackendResult
from pytket.utils.outcomearray import OutcomeArray
from qiskit import QuantumCircuit
from qiskit.circuit import Measure, Reset
from qiskit.circuit.library import RGate, RZGate, RZZGate
from qiskit_aer import AerSimulator

import qdcc
from qdcc.experiments.records.circuits import compiled_circuit
from qdcc.experiments.records.folder import read_folder
from qdcc.experiments.records.ledger import DeviceJob, Ledger
from qdcc.experiments.records.rounds import Layout, Place
from tests.experiments.vendors.test_ibm_runtime import service as service
from tests.experiments.vendors.test_nexus import StandIn, Status
from tests.helpers import close, run_command

STORIES = """
noun Mina, Omar
box greets(who, whom), hums(who), rests(who), happy(who), sad(who)
text one { hums(Mina)
  greets(Mina, Omar) }
text two { rests(Omar)
  greets(Omar, Mina) }
question first about one { yes { happy(Mina) }
  no { sad(Mina) } }
question second about two { yes { happy(Omar) }
  no { sad(Omar) } }
question who about two { Mina { happy(Mina) }
  Omar { happy(Omar) } }
"""
SEED = 3
OPERATIONS = {
    OpType.PhasedX: RGate,
    OpType.Rz: RZGate,
    OpType.ZZPhase: RZZGate,
    OpType.Measure: Measure,
    OpType.Reset: Reset,
}


def simulated(program, shots):
    """Run a pytket circuit on Aer, gate for gate, with nothing of qdcc's."""
    circuit = QuantumCircuit(program.n_qubits, program.n_bits)
    index = {unit: number for units in (program.qubits, program.bits) for number, unit in enumerate(units)}
    for command in program.get_commands():
        is_conditional = command.op.type is OpType.Conditional
        operation = command.op.op if is_conditional else command.op
        gate = OPERATIONS[operation.type](*(pi * angle for angle in operation.params))
        qubits = [index[qubit] for qubit in command.qubits]
        if is_conditional:
            with circuit.if_test((index[command.args[0]], 1)):
                circuit.append(gate, qubits)
        else:
            circuit.append(gate, qubits, [index[bit] for bit in command.bits])
    simulator = AerSimulator(method="statevector", seed_simulator=shots, max_parallel_threads=1)
    rows = [
        list(map(int, bits[::-1])) for bits in simulator.run(circuit, shots=shots, memory=True).result().get_memory()
    ]
    return BackendResult(c_bits=program.bits, shots=OutcomeArray.from_readouts(rows))


class Machine(StandIn):
    """It bills by Quantinuum's formula. `most_held` is the most that bills and open jobs' caps have come to."""

    most_held, first_status = 0, Status.COMPLETED

    def _start(self, **call):
        ended = (Status.COMPLETED, Status.ERROR, Status.TERMINATED, Status.CANCELLED)
        held = sum(self._cost(each.job) if each.job.last_status in ended else each.max_cost[0] for each in self.sent)
        self.most_held = max(self.most_held, held + call["max_cost"][0])
        job = super()._start(**call)
        job.last_status = self.first_status
        return job

    def _cost(self, job):
        call = self._call(job)
        program = self.uploaded[call.programs[0].id]
        kinds = Counter(getattr(command.op, "op", command.op).type for command in program.get_commands())
        spam = program.n_qubits + kinds[OpType.Measure] + kinds[OpType.Reset]
        per_shot = (kinds[OpType.PhasedX] + 10 * kinds[OpType.ZZPhase] + 5 * spam) / 5000
        return 5 + per_shot * getattr(call, "taken", call.n_shots[0] * (job.last_status is Status.COMPLETED))

    def _results(self, job, allow_incomplete=False):
        (item,) = super()._results(job, allow_incomplete)
        if item.type != "IncompleteJobItemRef":
            call = self._call(job)
            item._result = simulated(self.uploaded[call.programs[0].id], getattr(call, "taken", call.n_shots[0]))
        return [item]

    @property
    def billed(self):
        return sum(self._cost(call.job) for call in self.sent)

    def finish(self, status=Status.COMPLETED):
        for call in self.sent:
            if call.job.last_status is Status.QUEUED:
                call.job.last_status = status


@pytest.fixture
def nexus(monkeypatch):
    monkeypatch.setitem(sys.modules, "qnexus", machine := Machine())
    monkeypatch.setattr("qdcc.experiments.vendors.submitting.time.sleep", lambda _: machine.finish())
    return machine


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "stories.qdc").write_text(STORIES)
    return path


@pytest.fixture
def folder(source):
    qdcc.compile(source, random_weights=SEED).write("out")
    return source.parent / "out"


def yes(_):
    return True


def assert_near_the_exact_scores(collected, source):
    exact = qdcc.evaluate(source, random_weights=SEED)
    assert collected.intervals.keys() == exact.tasks.keys()
    for task, intervals in collected.intervals.items():
        assert all(low <= exact[task].scores[label] <= high for label, (low, high) in intervals.items())


def test_a_source_file_is_quoted_offline_and_then_run_within_its_budget(nexus, source, capsys):
    command = ["submit", source, "--random-weights", SEED, "--test", "joint", "--budget", 40]
    status, _, messages = run_command(capsys, *command)
    assert status == 1
    assert "will cost at most 40 HQC, with fees and margins" in messages
    assert "at most 40 HQC" in run_command(capsys, *command, "--dry-run", "--yes")[1]
    assert not nexus.uploaded

    nexus.first_status = Status.QUEUED
    assert "Sent 1 job" in run_command(capsys, *command, "--yes")[1]
    assert "Sent 0 jobs" in run_command(capsys, *command)[1]
    nexus.finish()
    assert "has not ended" in run_command(capsys, "collect", "stories-H2-2")[2]
    assert "The run is over" in run_command(capsys, *command, "--wait")[1]
    assert "Sent 0 jobs" in run_command(capsys, *command)[1]
    assert len(nexus.sent) > 1
    assert nexus.billed <= nexus.most_held <= 40

    collected = qdcc.collect("stories-H2-2")
    assert collected.is_planned
    assert collected.scales
    assert not collected.warnings
    assert_near_the_exact_scores(collected, source)
    document = json.loads(run_command(capsys, "collect", "stories-H2-2", "--json")[1])
    assert (document["spent"], document["rounds"]) == ({"HQC": close(nexus.billed)}, len(nexus.sent))
    assert f"rounds. Spent {nexus.billed:.2f} HQC." in run_command(capsys, "collect", "stories-H2-2")[1]


def test_stitched_shots_give_the_exact_scores_for_one_fee_and_are_never_bought_twice(nexus, source, folder):
    quote = qdcc.submit(folder, shots=300, stitch=True, max_cost=99).quote
    assert len(nexus.sent) == 1
    assert quote.cost == close(nexus.billed)
    for stitch in (True, False):
        assert qdcc.submit(folder, shots=300, stitch=stitch, max_cost=99).sent == ()
    collected = qdcc.collect(folder, confidence=0.999)
    assert not collected.is_planned
    assert_near_the_exact_scores(collected, source)


@pytest.mark.parametrize("moment", ["before_start", "after_start"])
def test_a_round_that_was_cut_off_is_completed_and_not_paid_for_twice(nexus, folder, moment):
    def stop():
        if len(Ledger(folder / "run-1" / "round-1").jobs()) == 3:
            raise KeyboardInterrupt

    plan = {"budget": 40, "rounds": 1, "stitch": False}
    setattr(nexus, moment, stop)
    with pytest.raises(KeyboardInterrupt):
        qdcc.submit(folder, confirm=yes, **plan)
    setattr(nexus, moment, lambda: None)
    assert qdcc.submit(folder, wait=True, **plan).run[:2] == ("over", 1)
    assert sorted(call.programs[0].annotations.name for call in nexus.sent) == [
        f"program-{number}.tket.json" for number in range(1, 7)
    ]
    assert nexus.most_held <= 40


def test_approval_is_for_one_budget_and_one_payer(nexus, folder):
    qdcc.submit(folder, budget=30, max_cost=30)
    for change in ({"budget": 31}, {"budget": 30, "group": "optics"}, {"budget": 30, "device": "H2-1"}):
        with pytest.raises(qdcc.QdccError, match="not approved"):
            qdcc.submit(folder, **change)
    with pytest.raises(qdcc.QdccError, match="budget of 30 HQC is above the cap of 29"):
        qdcc.submit(folder, budget=30, max_cost=29)
    assert qdcc.submit(folder, budget=30, tasks=[], confirm=yes).sent == ()
    assert len(nexus.sent) == 1
    assert len(qdcc.submit(folder, budget=30).sent) == 1


def test_a_short_job_counts_what_it_returned_and_failures_stop_the_run(nexus, folder):
    nexus.first_status = Status.QUEUED
    qdcc.submit(folder, budget=60, until_called=True, confirm=yes)
    nexus.sent[0].taken = 1
    nexus.finish(Status.TERMINATED)
    for _ in range(3):
        submission = qdcc.submit(folder, budget=60, until_called=True)
        nexus.finish(Status.ERROR)
    assert submission.run == ("failing", 3, close(nexus.billed), 60)
    (program,) = json.loads((folder / "run-1" / "round-1" / "round.json").read_text())["programs"]
    tallies = qdcc.collect(folder).tallies
    assert sum(tally.shots for own in tallies.values() for tally in own.values()) == len(program["places"])
    assert len(qdcc.submit(folder, budget=60, until_called=True, retry=True).sent) == 1
    assert nexus.most_held <= 60


def test_a_cancelled_run_goes_on_only_with_a_retry(nexus, folder, capsys):
    nexus.first_status = Status.QUEUED
    qdcc.submit(folder, budget=40, confirm=yes)
    spared = qdcc.cancel(folder, tasks=["first"])
    assert (spared.cancelled, spared.runs) == ((), 0)
    assert "Stopped 1 planned run" in run_command(capsys, "cancel", folder)[1]
    assert nexus.sent[0].job.last_status is Status.CANCELLED
    assert qdcc.submit(folder, budget=40, confirm=yes, wait=True).run.state == "cancelled"
    with pytest.raises(qdcc.QdccError, match="not approved"):
        qdcc.submit(folder, budget=50, retry=True)
    assert qdcc.submit(folder, budget=40).run.state == "cancelled"
    assert len(nexus.sent) == 1
    assert qdcc.submit(folder, budget=40, retry=True).run[:2] == ("running", 2)


def test_a_wait_starts_no_run_for_circuits_that_replaced_its_own(nexus, source, folder, monkeypatch):
    def compile_again(_):
        qdcc.compile(source, random_weights=SEED + 1).write(folder)
        nexus.finish()

    nexus.first_status = Status.QUEUED
    qdcc.submit(folder, budget=15, confirm=yes)
    monkeypatch.setattr("qdcc.experiments.vendors.submitting.time.sleep", compile_again)
    with pytest.raises(qdcc.QdccError, match="replaced during the wait"):
        qdcc.submit(folder, budget=15, confirm=yes, wait=True)
    assert len(nexus.sent) == 1


def test_a_change_of_source_or_weights_is_noticed(nexus, source):
    plan = {"budget": 15, "confirm": yes, "output": "kept"}
    qdcc.submit(source, random_weights=SEED + 1, dry_run=True, **plan)
    qdcc.submit(source, random_weights=SEED, **plan)
    compiled_at = (source.parent / "kept" / "manifest.json").stat().st_mtime_ns
    source.write_text(f"# A comment changes no circuit.\n{STORIES}")
    qdcc.submit(source, random_weights=SEED, dry_run=True, **plan)
    for change, message in (({"random_weights": 0}, "other weights"), ({"level": 1}, "other options")):
        with pytest.raises(qdcc.QdccError, match=message):
            qdcc.submit(source, **{"random_weights": SEED, **plan, **change})
    source.write_text(STORIES.replace("greets(Mina, Omar)", "greets(Omar, Mina)"))
    with pytest.raises(qdcc.QdccError, match="another program"):
        qdcc.submit(source, random_weights=SEED, **plan)
    assert (source.parent / "kept" / "manifest.json").stat().st_mtime_ns == compiled_at
    assert len(nexus.sent) == 1


def test_a_run_can_be_scored_after_its_circuits_are_replaced(nexus, source, folder):
    qdcc.submit(folder, budget=15, confirm=yes)
    qdcc.compile(source, random_weights=SEED + 1).write(folder)
    with pytest.raises(qdcc.QdccError, match=r"(?s)no job is on record.*run-1"):
        qdcc.collect(folder)
    assert_near_the_exact_scores(qdcc.collect(folder / "run-1"), source)


@pytest.mark.parametrize("file", ["run.json", "round-1/round.json"])
def test_a_damaged_record_stops_the_run(nexus, folder, file):
    qdcc.submit(folder, budget=30, confirm=yes)
    (folder / "run-1" / file).write_text("[]")
    with pytest.raises(qdcc.QdccError, match="not a record of a run"):
        qdcc.submit(folder, budget=30, confirm=yes)
    assert len(nexus.sent) == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("out", "say how much to run"),
        ("out --until-called", "needs a `--budget`"),
        ("out --budget 9 --shots 9", "chooses its own shots"),
        ("out --shots 9 --rounds 2", "steer a planned run"),
        ("out --budget 9 -O1", "compiled already, so leave out `level`"),
        ("out --budget 5", "does not cover one shot"),
        ("stories.qdc --random-weights 1 --budget 9 -o out", "did not compile, so it is left alone"),
        ("missing.qdc --budget 9", "cannot read `missing.qdc`"),
    ],
)
def test_refusals(nexus, folder, capsys, flags, message):
    assert message in run_command(capsys, "submit", *flags.split(), "--yes")[2]
    assert not nexus.sent


@pytest.mark.parametrize(
    ("device", "format"), [("H2-2", "qasm"), ("H2-2", "pytket"), ("Helios", "qir"), ("manila", "qasm")]
)
def test_circuits_are_read_back_at_their_own_cost(discourses, tmp_path, device, format):
    compilation = qdcc.compile(discourses, random_weights=1, device=device, tasks=["one", "who"])
    compilation.write(tmp_path, format)
    folder = read_folder(tmp_path)
    for entry, compiled in zip(folder.entries, compilation, strict=True):
        read = compiled_circuit(folder, entry, compiled.device)
        assert read.describe()["readout"] == compiled.describe()["readout"]
        assert (read.cost.price, read.cost.two_qubit_gates) == (compiled.cost.price, compiled.cost.two_qubit_gates)


def test_counts_of_a_joint_circuit_are_scaled(source):
    compilation = qdcc.compile(source, random_weights=SEED, test="joint", tasks=["first"])
    compilation.write("joint")
    circuit, scale = compilation.circuits[0].circuit, compilation.scorings["first"].scale
    passed, failed = "0" * circuit.tested, "1" * circuit.tested
    counts = {"first": {"joint": {f"{passed}0": 30, f"{passed}1": 10, f"{failed}0": 60}}}
    scores = qdcc.collect("joint", counts=counts, bit_order="pytket").scores
    assert scores == {"first": {"yes": close(0.3 * scale), "no": close(0.1 * scale)}}


def test_each_place_gets_its_own_bits_and_readout_errors():
    layout = Layout(None, {}, {"program": (Place("a", (0,)), Place("b", (1, 2)), Place("a", (3,)))})
    errors = tuple((bit / 10, bit / 100) for bit in range(4))
    job = DeviceJob("job", "device", ("program",), 5, counts=({"0011": 2, "0100": 3},), readout_errors=(errors,))
    unstitched = layout.unstitched(job)
    assert unstitched.counts == ({"0": 5}, {"01": 2, "10": 3}, {"1": 2, "0": 3})
    assert unstitched.readout_errors == (errors[:1], errors[1:3], errors[3:])
    assert unstitched.credited(retry=False) == {"a": 10, "b": 5}


def test_a_rehearsal_runs_to_its_end(source, capsys):
    command = ["submit", source, "--random-weights", SEED, "--device", "manila", "--local", "--no-mitigation"]
    command += ["--task", "first", "--budget", 20, "--until-called", "--rounds", 2]
    assert "The run is over" in run_command(capsys, *command)[1]
    collected = qdcc.collect("stories-fake_manila")
    assert 2 < collected.spent["s"] <= 20
    assert "A device would have billed" in collected.bill
    assert collected["first"].answer == qdcc.evaluate(source, random_weights=SEED)["first"].answer


def test_ibm_gets_circuits_for_todays_calibration_and_caps_that_fit_the_budget(service, source):
    plan = {"random_weights": SEED, "device": "manila", "budget": 5.5, "confirm": yes, "tasks": ["first", "who"]}
    manifest = qdcc.submit(source, dry_run=True, **plan).folder / "manifest.json"
    quoted_at = manifest.stat().st_mtime_ns
    submission = qdcc.submit(source, **plan)
    assert (sent_at := manifest.stat().st_mtime_ns) > quoted_at
    assert service.backend.call_args_list[0].args == ("ibm_manila",)
    assert [each.cap for each in service.started] == [5]
    assert submission.quote.orders[0].cost == 3
    service.started[0].job.status.return_value = "QUEUED"
    assert qdcc.submit(source, **plan).run[:3] == ("running", 1, 5)
    assert manifest.stat().st_mtime_ns == sent_at
