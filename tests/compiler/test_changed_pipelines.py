"""Printing, changing, running and timing a pipeline."""

from itertools import combinations

import cloudpickle
import pytest
from pytket.passes import CustomPass, RemoveRedundancies

import qdcc
from qdcc.compiler.job import Job
from qdcc.compiler.pipeline import Form
from qdcc.ir import Gate
from qdcc.ir.rewrites.light_cone import light_cone
from qdcc.support.parallel.workers import Workers
from tests.helpers import ROOT, circuit_outcomes, close, score_of

STORY = qdcc.loads("""
    noun a, b, c, d  box meets(x, y), turns(x)
    scalar s { meets(a, b) meets(c, b) turns(b) meets(a, c) meets(b, d) test(a) }
""")
SCORE = qdcc.evaluate(STORY, random_weights=1)["s"].scores["value"]
DISCOURSE = r"""
    topics calm, busy
    word Mina : n
    word hums : n\s
    discourse d { Mina hums. }
"""
KINDS = [{"target": "logical"}, {"level": 0}, {"level": 1}, {}, {"target": "ibm", "level": 1}, {"target": "ibm"}]


def compiled(**options):
    return qdcc.compile(STORY, random_weights=1, **options).circuits[0]


def same(form):
    return form


def flip(circuit):
    """Turn the score p into 1 - p, which shows whether the pass ran."""
    gates = []
    for gate in circuit.gates:
        gates += [Gate("x", gate.qubits), gate] if gate.name == "measure" and gate.bit == 0 else [gate]
    return circuit.with_gates(gates)


def test_a_pipeline_prints_and_changes_without_being_changed():
    usual = qdcc.pipeline(target="logical", level=0)
    changed = usual.insert_after("lower", light_cone, same, same).without("same").replace("allocate", flip)
    assert usual.names == ("lower", "expand", "allocate", "native")
    assert [line.split()[:2] for line in str(changed).splitlines()] == [
        ["lower", "diagram"],
        ["light_cone", "diagram"],
        ["same-2", "diagram"],
        ["expand", "blocks"],
        ["flip", "allocated"],
        ["native", "native"],
    ]
    assert score_of(compiled(pipeline=changed).circuit) == close(1 - SCORE)


def test_a_pipeline_keeps_the_options_that_it_was_made_for():
    options = {"target": "ibm", "device": "sherbrooke", "level": 1, "max_qubits": 3}
    pipeline = qdcc.pipeline(**options)
    assert compiled(pipeline=pipeline).qasm() == compiled(**options).qasm()
    assert compiled(pipeline=pipeline, target="ibm").device.name == "sherbrooke"
    assert compiled(pipeline=pipeline, target="ibm", device="fez").device.name == "fez"


@pytest.mark.parametrize("options", [*KINDS, {"target": "ibm", "reuse": "narrowest"}, {"max_qubits": 3}], ids=str)
def test_every_pass_has_a_name_and_one_that_changes_nothing_changes_no_byte(options):
    names = qdcc.pipeline(**options).names
    watched = {"insert": dict.fromkeys(names, same), "random_weights": 1, **options}
    assert qdcc.compile(STORY, **watched).circuits[0].qasm() == compiled(**options).qasm()
    texts = [qdcc.ir_text(STORY, name, random_weights=1, **options) for name in names]
    assert qdcc.ir.parse(texts[-1]) == compiled(**options).circuit
    assert qdcc.ir_text(STORY, "same-2", **watched) == texts[1]


@pytest.mark.parametrize("options", [{}, {"level": 3}, {"target": "ibm"}, {"target": "ibm", "max_qubits": 3}], ids=str)
@pytest.mark.parametrize("is_router_stuck", [False, True])
def test_an_inserted_pass_is_never_skipped(monkeypatch, options, is_router_stuck):
    if is_router_stuck:
        monkeypatch.setattr("qdcc.compiler.standard_passes.route_blocks", lambda *arguments: None)
    names = qdcc.pipeline(**options).names
    for name in names[names.index("expand") :]:
        assert score_of(compiled(insert={name: flip}, **options).circuit) == close(1 - SCORE, 1e-8), name


@pytest.mark.parametrize("options", KINDS, ids=str)
def test_a_pipeline_with_passes_dropped_or_exchanged_is_right_or_refused(options):
    usual = qdcc.pipeline(**options)
    variants = [usual.without(name).passes for name in usual.names]
    for first, second in combinations(range(len(usual)), 2):
        passes = list(usual)
        passes[first], passes[second] = passes[second], passes[first]
        variants.append(passes)
    refused = 0
    for passes in variants:
        try:
            assert score_of(compiled(pipeline=qdcc.Pipeline(passes), **options).circuit) == close(SCORE, 1e-8)
        except qdcc.UsageError:
            refused += 1
    assert (refused == len(variants)) == (options == {"level": 0}), "only -O0 has no pass to spare"


def test_a_discourse_that_a_pass_has_changed_is_not_rewired_wrongly():
    def with_detour(diagram):
        """A word and its inverse, in a place where lowering never puts one."""
        state = next(step for step in diagram.steps if step.word and step.word.template.angles)
        there = state._replace(op=qdcc.ir.Op.APPLY)
        place = diagram.steps.index(state) + 1
        return diagram.with_steps([*diagram.steps[:place], there, there._replace(inverse=True), *diagram.steps[place:]])

    program = qdcc.loads(DISCOURSE)
    result = qdcc.compile(program, random_weights=1, target="logical", insert={"lower": with_detour}).circuits[0]
    chance, scores = circuit_outcomes(result.circuit)
    assert scores == close(list(qdcc.evaluate(program, random_weights=1)[result.task].scores.values()))
    assert result.pass_chance == close(chance)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"insert": {"lightcone": same}}, "no pass `lightcone`; did you mean `light-cone`"),
        ({"insert": {"route": same}}, "`route` does not run at -O2"),
        ({"insert": {"sandwich": same}}, "before there is a diagram"),
        ({"insert": same}, "which pass each new one follows"),
        ({"insert": {"fuse": 3}}, "of the type `int`"),
        ({"insert": {"fuse": qdcc.Pipeline}}, "is a class"),
        ({"insert": {"cancel": RemoveRedundancies()}}, "`RemoveRedundancies` is a pytket pass, which needs a circuit"),
        ({"insert": {"fuse": qdcc.Pass("mine", same, Form.DIAGRAM)}}, "`mine` takes the form `diagram`, but `fuse`"),
        ({"skip": "synthesise"}, "`feed-forward` takes the form `gates`, but `fuse` before it gives `groups`"),
        ({"skip": ["native"], "level": 1}, "must end in the form `native`"),
        ({"skip": ["lower"]}, "must start with"),
        ({"pipeline": qdcc.Pipeline([])}, "must start with"),
        ({"pipeline": [same]}, "must be a `Pipeline`"),
        ({"pipeline": qdcc.pipeline(level=1), "level": 2}, "made for `level=1`"),
        ({"pipeline": qdcc.pipeline(target="logical"), "device": "H2-1"}, "another kind of device than `H2-1`"),
        ({"pipeline": qdcc.Pipeline(qdcc.pipeline().passes), "target": "ibm"}, "another kind of device than `fez`"),
    ],
)
def test_a_broken_pipeline_is_refused_before_any_work(options, message):
    with pytest.raises(qdcc.UsageError, match=message):
        qdcc.compile(STORY, **options)  # without weights, which would be the next error


def test_a_pass_with_a_second_parameter_gets_the_context():
    seen = []

    def look(circuit, context):
        seen.append((context.device.name, context.options["level"], context.finish(circuit)))
        return circuit

    result = compiled(insert={"fuse": qdcc.Pass("look", look)})
    assert seen == [("H2-2", 2, result.circuit)]


def test_insert_goes_wherever_the_options_of_a_compile_do():
    options = {"random_weights": 1, "insert": {"expand": flip}, "target": "logical"}
    assert qdcc.run(STORY, shots=20_000, **options)["s"].scores["value"] == close(1 - SCORE, 0.02)
    assert score_of(qdcc.explain(STORY, **options).compilation.circuits[0].circuit) == close(1 - SCORE)
    plain, flipped = (qdcc.draw(STORY, view="circuit", **options | more) for more in ({"insert": None}, {}))
    assert plain.to_bytes("txt") != flipped.to_bytes("txt")


def test_only_a_changed_pipeline_is_listed_in_the_manifest():
    manifests = [qdcc.compile(STORY, random_weights=1, level=0, insert=new).manifest() for new in ({}, {"lower": same})]
    assert "passes" not in manifests[0]
    assert manifests[1]["passes"] == ["lower", "same", "expand", "separate", "allocate", "synthesise", "native"]


def test_processes_run_inserted_passes_and_report_their_errors(monkeypatch):
    monkeypatch.setattr("qdcc.compiler.job._STEPS_FOR_A_JOB", 1)
    program = qdcc.load(ROOT / "examples/where.qdc")
    options = {"random_weights": 1, "level": 1, "insert": {"fuse": [lambda own: flip(own), RemoveRedundancies()]}}
    alone, shared = (qdcc.compile(program, jobs=jobs, timings=True, **options) for jobs in (1, 2))
    assert [own.qasm() for own in shared] == [own.qasm() for own in alone]
    assert [own.two_qubit_gates for own in shared.timings] == [own.two_qubit_gates for own in alone.timings]
    with pytest.raises(qdcc.QdccError, match="ZeroDivisionError"):
        qdcc.compile(program, jobs=2, random_weights=1, insert={"cancel": lambda diagram: 1 / 0})


class Copying(Workers):
    """It copies its work, as a cluster does, and a system that cannot fork."""

    def sharing(self, work, chunk):
        return super().sharing(cloudpickle.loads(cloudpickle.dumps(work)), chunk)


def test_passes_reach_workers_that_do_not_share_memory():
    def job(*passes):
        return Job(STORY, random_weights=1, tasks=(name for name in "s"), insert={"synthesise": list(passes)})

    passes = RemoveRedundancies(), lambda own: flip(own)
    assert job(*passes).compile(workers=Copying()).circuits[0].qasm() == job(*passes).compile().circuits[0].qasm()
    with pytest.raises(qdcc.UsageError, match="cannot send the pass"):
        job(CustomPass(same)).compile(workers=Copying())


def test_timings_give_each_pass_its_savings():
    program = qdcc.loads("""
        circuit link(q) { ry(?, q[0]) cx(q[0], q[1]) }
        noun a, b, c, d  box meets(x, y) { ansatz = link }
        scalar s { meets(b, a) meets(b, c) meets'(b, c) meets(c, a) meets(b, d) test(a) }
        scalar t { meets(b, a) test(a) }
    """)
    compilation = qdcc.compile(program, random_weights=1, level=1, timings=True)
    timings = compilation.timings
    assert tuple(own.name for own in timings) == qdcc.pipeline(level=1).names
    assert (timings["lower"].qubits, timings["lower"].two_qubit_gates) == (6, 6)
    saved = {own.name: (own.qubits_saved, own.two_qubit_gates_saved) for own in timings}
    assert {name: own for name, own in saved.items() if any(own)} == {
        "cancel": (0, 2),
        "light-cone": (1, 1),
        "allocate": (1, 0),
    }
    assert timings["native"].two_qubit_gates == sum(own.cost.two_qubit_gates for own in compilation)
    assert all(own.seconds > 0 for own in timings)
