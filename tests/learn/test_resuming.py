import json

import pytest

import qdcc
from qdcc.learn import messages

SOURCE = qdcc.following(40, actors=range(2, 4), seed=1)
STORIES = qdcc.loads(SOURCE)
OPTIONS = {"restarts": 3, "steps": 900}


def break_off(output, legs, error=KeyboardInterrupt, **options):
    """Train, and raise the error after so many legs."""
    countdown = iter(range(legs, -1, -1))

    def progress(done, total):
        assert 0 <= done <= total
        if next(countdown) == 0:
            raise error

    with pytest.raises(error) as raised:
        qdcc.train(STORIES, output=output, progress=progress, **OPTIONS | options)
    return raised.value


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture(scope="module")
def unbroken():
    return qdcc.train(STORIES, **OPTIONS)


@pytest.mark.parametrize("error", [KeyboardInterrupt, MemoryError])
def test_a_run_broken_many_times_ends_like_an_unbroken_one(tmp_path, unbroken, error):
    output = tmp_path / "w.json"
    break_off(output, 1, error)
    for legs in (2, 4, 1, 3):
        break_off(output, legs, error, resume=True, jobs=legs)
        assert names(tmp_path) == ["w.checkpoint.json", "w.json"]
    assert qdcc.train(STORIES, output=output, resume=True, **OPTIONS) == unbroken
    assert qdcc.Weights.load(output) == unbroken.weights
    assert names(tmp_path) == ["w.json"]


def test_a_break_keeps_the_best_weights_so_far(tmp_path):
    interrupt = break_off(tmp_path / "w.json", 7, validate=STORIES)
    history = qdcc.train(STORIES, validate=STORIES, **OPTIONS).history
    objective = qdcc.objective(STORIES)
    kept = objective.quality(objective.angles(qdcc.Weights.load(tmp_path / "w.json")))
    assert kept in [point.validation for point in history[:7]]
    assert kept.accuracy == max(point.validation.accuracy for point in history[:7])
    assert str(tmp_path / "w.json") in interrupt.__notes__[0]


def test_only_a_finished_run_replaces_older_weights(tmp_path, unbroken):
    output = tmp_path / "w.json"
    output.write_text("precious")
    for resume in (False, True):
        assert "w.partial.json" in break_off(output, 2, resume=resume).__notes__[0]
        assert output.read_text() == "precious"
        assert qdcc.Weights.load(tmp_path / "w.partial.json").words.keys() == unbroken.weights.words.keys()
    qdcc.train(STORIES, output=output, resume=True, **OPTIONS)
    assert qdcc.Weights.load(output) == unbroken.weights
    assert names(tmp_path) == ["w.json"]


@pytest.mark.parametrize(
    ("source", "options", "difference"),
    [
        (SOURCE.replace("walks_north(actor1)", "walks_south(actor1)"), {}, "the training tasks"),
        (SOURCE.replace("expects yes", "expects no"), {}, "the training tasks"),
        (SOURCE.replace("layers = 3", "layers = 2"), {}, "the training tasks"),
        (SOURCE, {"seed": 1}, "`seed`"),
        (SOURCE, {"init": {"person": [1, 2, 3]}}, "the starting angles"),
    ],
    ids=["story", "label", "model", "seed", "init"],
)
def test_the_checkpoint_of_another_run_is_refused(tmp_path, source, options, difference):
    break_off(tmp_path / "w.json", 1)
    before = [path.read_bytes() for path in tmp_path.iterdir()]
    with pytest.raises(qdcc.QdccError, match=f"(?s)another run.*{difference}"):
        qdcc.train(qdcc.loads(source), output=tmp_path / "w.json", resume=True, **OPTIONS | options)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == before


@pytest.mark.parametrize("change", [{"qdcc_checkpoint": 2}, {"state": {"live": []}}, {"run": None}])
def test_a_damaged_or_newer_checkpoint_is_refused(tmp_path, change):
    break_off(tmp_path / "w.json", 1)
    checkpoint = tmp_path / "w.checkpoint.json"
    checkpoint.write_text(json.dumps(json.loads(checkpoint.read_text()) | change))
    with pytest.raises(qdcc.QdccError) as raised:
        qdcc.train(STORIES, output=tmp_path / "w.json", resume=True, **OPTIONS)
    assert raised.value.diagnostics[0].kind == messages.NOT_CHECKPOINT


def test_resuming_without_a_checkpoint_starts_afresh_and_says_so(tmp_path, unbroken):
    result = qdcc.train(STORIES, output=tmp_path / "w.json", resume=True, **OPTIONS)
    assert result.weights == unbroken.weights
    assert [warning.kind for warning in result.warnings] == [messages.NO_CHECKPOINT]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["w.json", "w"])
def test_training_again_without_resuming_keeps_the_checkpoint(tmp_path, name):
    break_off(tmp_path / "w.json", 1)
    before = contents(tmp_path)
    with pytest.raises(qdcc.QdccError, match=r"(?s)w\.checkpoint\.json.*--resume.*delete it"):
        qdcc.train(STORIES, output=tmp_path / name, **OPTIONS)
    with pytest.raises(qdcc.UsageError, match="kept for checkpoints"):
        qdcc.train(STORIES, output=tmp_path / "w.checkpoint.json", **OPTIONS)
    assert contents(tmp_path) == before


def test_the_partial_weights_of_another_run_are_kept(tmp_path):
    output, partial = tmp_path / "w.json", tmp_path / "w.partial.json"
    output.write_text("precious")
    break_off(output, 2)
    (tmp_path / "w.checkpoint.json").unlink()
    before = partial.read_bytes()
    assert "w.partial-2.json" in break_off(output, 2, init=partial).__notes__[0]
    qdcc.train(STORIES, output=output, init=partial, resume=True, **OPTIONS)
    assert (names(tmp_path), partial.read_bytes()) == (["w.json", "w.partial.json"], before)


@pytest.mark.parametrize("resume", [False, True])
def test_a_second_run_into_one_output_is_refused_while_the_first_goes_on(tmp_path, unbroken, resume):
    def intrude(*_):
        with pytest.raises(qdcc.QdccError, match="another run is training"):
            qdcc.train(STORIES, output=tmp_path / "w.json", resume=resume, seed=1, steps=1)

    qdcc.train(STORIES, output=tmp_path / "w.json", progress=intrude, **OPTIONS)
    assert qdcc.Weights.load(tmp_path / "w.json") == unbroken.weights
