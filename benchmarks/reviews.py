"""The text classifiers: bags of sentences on reviews, and coreference bags and text circuits on lambeq's texts."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import mean, stdev

import numpy as np
from scipy.stats import rankdata

import qdcc
from benchmarks.markdown import table
from benchmarks.options import Options
from benchmarks.reviews_models import Fold, bags, fitted, naive_bayes
from benchmarks.workloads import SEED, SHARED
from examples.pronouns import LEXICON, accuracies_on, spread
from qdcc.exact.results import PartResult
from qdcc.learn.loss import Floats
from qdcc.lower.discourses import DiscourseTask
from qdcc.readers.options import Compose

DATA = SHARED.parent / "data"
FOLDS = SEEDS = 10
RESTARTS, STEPS, ANSATZ = 4, 600, "sim4(layers = 1)"  # for lambeq's texts
MODELS: Mapping[str, Compose] = {"Coreference bag": "grammar", "Text circuit": "circuit"}

# What might tell how strongly the raters felt about a sentence.
SIGNS: Mapping[str, Callable[[PartResult], float]] = {
    "Its learnt weight": lambda part: part.weight or 0,
    "Its length in words": lambda part: len((part.text or "").split()),
    "Its own score's distance from ½": lambda part: abs(part.outcomes[0] - 0.5),
}


def report(options: Options) -> str:
    cases = {
        "films": (_films, DATA / "reviews" / "movie_multisentence.jsonl"),
        "products": (_products, DATA / "reviews" / "amazon_grouped.jsonl"),
        "discocirc_mc": (_discocirc_mc, DATA / "discocirc_mc"),
    }
    tables = [
        measure(path) if path.exists() else f"`../shared/data` has no {path.name}."
        for name, (measure, path) in cases.items()
        if not options.only or name in options.only
    ]
    return "\n\n".join(tables) or "No set of texts was chosen."


def _films(file: Path) -> str:
    programs = {"equal": bags(file), "learnt": bags(file, learn_weights=True)}
    return _compared("Film reviews", programs)[0]


def _products(file: Path) -> str:
    programs = {
        "the raters'": bags(file, label="derived_label", weights="sentence_ratings", absolute=True),
        "equal": bags(file, label="derived_label"),
        "learnt": bags(file, label="derived_label", learn_weights=True),
    }
    accuracies, weights = _compared("Product reviews", programs)
    rated = _tasks(programs["the raters'"])
    correlations: dict[str, list[float]] = {name: [] for name in SIGNS}
    for fold, learnt in zip(_folds(len(rated)), weights["learnt"], strict=True):
        held = [rated[row] for row in fold.test]
        results = qdcc.evaluate(programs["learnt"], weights=learnt, tasks=[task.name for task in held])
        sizes = _ranks([[part.weight for part in task.parts] for task in held])
        for name, sign in SIGNS.items():
            ranks = _ranks([[sign(part) for part in results[task.name].parts] for task in held])
            correlations[name].append(float(np.corrcoef(sizes, ranks)[0, 1]))
    heading = "Rank correlation with the size of its raters' score"
    rows = [
        {"Of a held-out sentence": name, heading: f"{mean(found):.3f} ± {stdev(found):.3f}"}
        for name, found in correlations.items()
    ]
    return f"{accuracies}\n\n{table(rows)}"


def _compared(title: str, programs: Mapping[str, qdcc.Program]) -> tuple[str, dict[str, list[qdcc.Weights]]]:
    """A table of accuracies, and each program's weights for each fold. The programs differ only in sentence weights."""
    tasks = _tasks(next(iter(programs.values())))
    texts = [[word for part in task.parts for word in part.text.split()] for task in tasks]
    labels = np.array([task.labels.index(task.expects) for task in tasks])
    folds = _folds(len(tasks))
    answers: dict[str, Sequence[object]] = {
        "The commoner label": [np.bincount(labels[fold.known]).argmax() for fold in folds],
        "Naive Bayes": [naive_bayes(texts, labels, fold) for fold in folds],
    }
    weights = {}
    for name, program in programs.items():
        objective = qdcc.objective(program)
        found = [fitted(objective, fold) for fold in folds]
        weights[name] = [objective.weights(angles) for angles in found]
        answers[f"Bag of sentences, {name} weights"] = [
            objective.scores(angles, fold.test).argmax(axis=1) for angles, fold in zip(found, folds, strict=True)
        ]
    rows = []
    for name, given in answers.items():
        accuracies = [float(np.mean(each == labels[fold.test])) for each, fold in zip(given, folds, strict=True)]
        rows.append({title: name, "Test accuracy, %": spread(accuracies)})
    return table(rows), weights


def _tasks(program: qdcc.Program) -> list[DiscourseTask]:
    return [task for task in program.tasks.values() if isinstance(task, DiscourseTask)]


def _folds(rows: int) -> list[Fold]:
    """Each tenth is the test once, with the next for validation."""
    tenths = np.random.default_rng(SEED).permutation(rows) % FOLDS
    places = ((tenths - fold) % FOLDS for fold in range(FOLDS))
    return [Fold(*map(np.flatnonzero, (place > 1, place == 1, place == 0))) for place in places]


def _ranks(reviews: Sequence[Sequence[float]]) -> Floats:
    """Centred ranks within each review, since a weight means something only beside the others of its bag."""
    return np.concatenate([(rankdata(values) - 0.5) / len(values) - 0.5 for values in reviews])


def _discocirc_mc(folder: Path) -> str:
    rows, lexicon = [], LEXICON.with_name("discocirc_mc.qdc")
    for name, compose in MODELS.items():
        files = (folder / f"discocirc_mc_{split}_data.txt" for split in ("train", "dev", "test"))
        train, dev, test = (qdcc.loads(qdcc.read(f, lexicon=lexicon, compose=compose, ansatz=ANSATZ)) for f in files)
        trained = (
            qdcc.train(train, validate=dev, seed=seed, restarts=RESTARTS, steps=STEPS, unseen="zeros", jobs=1)
            for seed in range(SEEDS)
        )
        found = accuracies_on(test, [training.weights for training in trained])
        rows.append({"lambeq's texts": name, "Test accuracy, %": spread(found), "Worst, %": f"{100 * min(found):.1f}"})
    return table(rows)
