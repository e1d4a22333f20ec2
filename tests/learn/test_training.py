import json
from collections import Counter
from dataclasses import replace

import pytest

import qdcc
from qdcc.ir.embedding import weights as weights_file
from qdcc.learn import messages
from qdcc.learn.examples import examples_of, hold_out, words_of
from qdcc.learn.schedule import Settings
from qdcc.support import limits
from tests.helpers import ROOT

SOURCE = qdcc.following(60, actors=range(2, 4), seed=1)
STORIES = qdcc.loads(SOURCE)
OTHERS = qdcc.following(20, actors=range(2, 4), seed=2)
QUICK = {"restarts": 3, "steps": 120}
MOODS = qdcc.loads("""
noun Ann  box laughs(a), weeps(a), glad(a), sad(a)
text up { laughs(Ann) }  text down { weeps(Ann) }
question first about up expects glad { glad { glad(Ann) } sad { sad(Ann) } }
question second about down expects sad { glad { glad(Ann) } sad { sad(Ann) } }
""")


def faults(program=STORIES, **options):
    with pytest.raises(qdcc.QdccError) as raised:
        qdcc.train(program, **QUICK | options)
    return [diagnostic.kind for diagnostic in raised.value.diagnostics], str(raised.value)


@pytest.fixture(scope="module")
def quick():
    return qdcc.train(STORIES, **QUICK)


@pytest.fixture(scope="module")
def trained():
    return qdcc.train(qdcc.loads(qdcc.following(200, actors=range(2, 6))), restarts=8, steps=1500)


def test_short_stories_teach_longer_ones(trained):
    longer = qdcc.loads(qdcc.following(30, actors=range(9, 13), seed=5))
    assert qdcc.evaluate(longer, weights=trained.weights).accuracy == 1


def test_weak_restarts_are_dropped_and_the_best_validated_point_is_chosen(trained):
    legs = Counter(point.restart for point in trained.history)
    assert len(legs) == 8
    assert sorted(legs.values())[3] < max(legs.values())
    assert trained.validation.accuracy == max(point.validation.accuracy for point in trained.history)


def test_the_shipped_example_answers_correctly():
    assert qdcc.evaluate(ROOT / "examples/following.qdc").accuracy == 1


@pytest.mark.parametrize("optimiser", ["adam", "spsa"])
def test_the_seed_decides_the_result_and_the_threads_do_not(optimiser):
    one, three, other = (
        qdcc.train(STORIES, optimiser=optimiser, seed=seed, jobs=threads, **QUICK)
        for seed, threads in ((1, 1), (1, 3), (2, 3))
    )
    assert one == three
    assert one.weights != other.weights


def test_spsa_learns_from_exact_scores():
    assert qdcc.train(MOODS, optimiser="spsa", restarts=1, steps=300).training.loss < 0.2


def test_spsa_raises_a_right_score_that_is_far_below_the_floor():
    text = "glum. " * 200
    program = qdcc.loads(f"topics up, down  word glum : s  discourse d expects down {{ {text} }}")
    start = {"glum:s": (0.4, 0.3, 0.2)}
    assert qdcc.evaluate(program, weights=start)["d"].scores["down"] < 1e-200
    assert qdcc.train(program, optimiser="spsa", init=start, restarts=1, steps=200, rate=0.5).training.accuracy == 1


def test_spsa_learns_from_shots():
    result = qdcc.train(MOODS, shots=200, target="logical", restarts=1, steps=40)
    assert qdcc.evaluate(MOODS, weights=result.weights).accuracy == 1
    assert result.chosen.step > 0


def test_validation_words_are_matched_by_key():
    # This file lacks two of the words, so its vector of angles is laid out differently.
    validate = qdcc.loads(OTHERS.replace("walks_north(a", "walks_south(a").replace("  follows(a", "  opposes(a"))
    result = qdcc.train(STORIES, validate=validate, **QUICK)
    direct = qdcc.objective(validate)
    assert result.validation == direct.quality(direct.angles(result.weights))
    assert (result.training_tasks, result.validation_tasks) == (60, 20)


@pytest.mark.parametrize("change", [("layers = 3", "layers = 2"), ("ancillas = 1", "ancillas = 2")])
def test_a_validation_file_for_another_model_is_refused(change):
    assert faults(validate=qdcc.loads(OTHERS.replace(*change)))[0] == [messages.OTHER_MODEL]


def test_holding_out_never_takes_a_word_from_training():
    rare = "box waves(a)  text w { waves(actor1) }  question rare about w expects a { a { waves(actor1) } b {} }"
    examples = examples_of(qdcc.loads(SOURCE + rare))
    for seed in range(5):
        kept, held = hold_out(examples, 0.8, seed)
        assert (len(kept), len(held)) == (13, 48)
        assert {example.task.name for example in kept}.isdisjoint(example.task.name for example in held)
        assert words_of(kept) == words_of(examples)


def test_warnings():
    source = """noun Ann, Bo  box hums(a), naps(a)  text t { naps(Bo) }
    question q about t expects b { a { hums(Ann) } b { hums'(Ann) } }"""
    result = qdcc.train(qdcc.loads(source), **QUICK)
    assert [warning.kind for warning in result.warnings] == [messages.NO_VALIDATION, messages.OUT_OF_REACH]
    assert "`Bo`, `naps/1`" in result.warnings[1].title
    assert result.to_json()["validation"] is None


STRANGE = qdcc.loads(OTHERS.replace("walks_north", "strolls").replace("walks_south", "ambles"))


def test_unseen_words_are_an_error_that_lists_them(quick):
    kinds, text = faults(validate=STRANGE)
    assert kinds == [messages.UNSEEN_WORDS]
    assert "`ambles/1`, `strolls/1`" in text
    with pytest.raises(qdcc.QdccError, match=r"(?s)`ambles/1`.*--unseen"):
        qdcc.evaluate(STRANGE, weights=quick.weights)


@pytest.mark.parametrize("policy", ["zeros", "random"])
def test_the_policy_for_unseen_words_travels_with_the_weights(tmp_path, policy):
    result = qdcc.train(STORIES, validate=STRANGE, unseen=policy, output=tmp_path / "w.json", **QUICK)
    assert "ambles/1" not in result.weights.words
    assert qdcc.evaluate(STRANGE, weights=tmp_path / "w.json").accuracy == result.validation.accuracy
    used = qdcc.objective(STRANGE)
    assert used.angles(result.weights)[used.slices["ambles/1"]].any() == (policy == "random")
    assert len(qdcc.compile(STRANGE, weights=tmp_path / "w.json", target="logical", tasks=["q0"])) == 2


def test_an_unknown_policy_in_a_file_is_an_error(tmp_path):
    (tmp_path / "w.json").write_text(json.dumps({"qdcc_weights": 1, "words": {}, "unseen": ["guess"]}))
    assert faults(init=tmp_path / "w.json")[0] == [weights_file.NOT_WEIGHTS]


@pytest.mark.parametrize("optimiser", ["adam", "spsa"])
def test_frozen_words_keep_their_angles_and_spare_words_pass_through(optimiser):
    init = {**qdcc.Weights.random(words_of(examples_of(STORIES)), STORIES.model, 0).words, "spare": (4.0,)}
    words = qdcc.train(STORIES, init=init, freeze=["follows", "person"], optimiser=optimiser, **QUICK).weights.words
    assert [key for key in init if words[key] == init[key]] == ["follows/2", "person", "spare"]


def test_starting_from_good_weights_never_loses_them(trained):
    assert qdcc.train(STORIES, init=trained.weights, restarts=2, steps=8, rate=3.0).validation.accuracy == 1


def test_faults_in_the_input(quick):
    assert faults(qdcc.loads("noun Ann  scalar s { test(Ann) }"))[0] == [messages.NO_EXAMPLES]
    assert faults(freeze=["folows/2"])[0] == [messages.UNKNOWN_FROZEN]
    assert faults(freeze="person")[0] == [messages.FROZEN_WITHOUT_ANGLES]
    assert faults(init=quick.weights, freeze=quick.weights.words)[0] == [messages.NOTHING_TO_TRAIN]
    assert faults(init={"person": [1]})[0] == [weights_file.WRONG_COUNT]
    assert faults(init=replace(quick.weights, model=weights_file.Model("iqp", 1)))[0] == [weights_file.OTHER_MODEL]


@pytest.mark.parametrize(
    "options",
    [
        {"seed": -1},
        {"steps": 0},
        {"rate": float("nan")},
        {"jobs": 0},
        {"holdout": 1.0},
        {"holdout": 0.1, "validate": STORIES},
        {"optimiser": "sgd"},
        {"optimiser": "adam", "shots": 10},
        {"noise": True},
        {"unseen": "guess"},
        {"resume": True},
        {"plot": "curves.txt"},
    ],
    ids=lambda options: "+".join(options),
)
def test_wrong_calls(options):
    with pytest.raises(qdcc.UsageError):
        qdcc.train(STORIES, **options)


@pytest.mark.parametrize("steps", [1, 2, 7, 1000])
def test_the_stages_add_up_to_the_steps_asked_for(steps):
    stages = Settings(steps=steps, restarts=5).schedule(examples=100).stages
    assert [stage.first for stage in stages] + [steps] == [0] + [stage.end for stage in stages]
    assert stages[0].restarts == 5


@pytest.mark.parametrize(
    ("options", "name"), [({"restarts": 10**8}, "RESTARTS"), ({"steps": 10**400}, "TRAINING_STEPS")]
)
def test_a_search_past_a_limit_is_refused(options, name):
    with pytest.raises(qdcc.UsageError, match=f"QDCC_MAX_{name}"):
        qdcc.train(STORIES, **options)


def test_restarts_of_too_many_angles_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "RESTART_ANGLES", limits.Limit(100, "RESTART_ANGLES"))
    assert faults()[0] == [messages.TOO_MANY_ANGLES]


def test_a_huge_batch_or_number_of_cores_costs_nothing():
    assert qdcc.train(MOODS, batch=10**30, jobs=10**30, **QUICK) == qdcc.train(MOODS, batch=2, jobs=1, **QUICK)
