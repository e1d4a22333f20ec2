"""The planner on coins whose chances only the test knows."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qdcc
from qdcc.experiments.planning.planner import Goal, Planner
from qdcc.experiments.statistics.contests import Contest, pooled
from qdcc.experiments.statistics.intervals import tally_of
from qdcc.experiments.statistics.sequential import log_shortfalls
from qdcc.ir.readout import Readout


@dataclass
class Tariff:
    """Shots are sold in lots, as stitching sells them."""

    per_shot: dict
    fee: float = 5
    lot: int = 1
    unit = "coins"

    def price(self, shots):
        return self.fee + sum(self.per_shot[key] * self.lot * -(-count // self.lot) for key, count in shots.items())


def task(name, kind, scores):
    """A contest with these scores, and the chances of each circuit's outcomes."""
    labels = tuple(map(str, range(len(scores))))
    keys = tuple((name, label) for label in labels)
    shares = np.array(scores) / sum(scores)
    match kind:
        case "separate":
            return Contest(labels, keys, "separate"), {key: [score] for key, score in zip(keys, scores, strict=True)}
        case "resolve":
            chances = {key: [0.2 * score, 0.2 * (1 - score)] for key, score in zip(keys, scores, strict=True)}
            return Contest(labels, keys, "separate", post_selects=True), chances
        case "joint":
            return Contest(labels, keys[:1], "shared"), {keys[0]: 0.6 * shares}
        case "discourse":
            return Contest(labels, keys[:1], "shared", post_selects=True), {keys[0]: 0.05 * shares}
    parts = (name, "first"), (name, "second")
    return Contest(labels, parts, "shared", True, (0.7, 0.3)), {parts[0]: 0.3 * shares, parts[1]: 0.1 * shares}


KINDS = ["separate", "resolve", "joint", "discourse", "bag"]


class Outcome:
    def __init__(self, tasks, goal, seed=0, price=0.05, **tariff):
        draw = np.random.default_rng(seed)
        contests = [contest for contest, _ in tasks]
        chances = {key: own for _, circuits in tasks for key, own in circuits.items()}
        tariff = Tariff(dict.fromkeys(chances, price), **tariff)
        planner = Planner(contests, tariff, goal, {key: sum(own) for key, own in chances.items()})
        self.rounds, self.spent = [], 0
        while shots := planner.next_round(self.rounds, self.spent):
            self.spent += tariff.price(shots)
            hits = {key: draw.multinomial(count, [*chances[key], 0])[:-1].tolist() for key, count in shots.items()}
            self.rounds.append({key: tally_of(hits[key], shots[key], Readout.OUTCOME) for key in shots})
        self.total = pooled(self.rounds)
        self.answers = np.array([contest.leader(self.total) for contest in contests])
        lacking = (
            log_shortfalls(c, self.rounds, a, goal.confidence) for c, a in zip(contests, self.answers, strict=True)
        )
        self.called = np.array([(own <= 0).all() for own in lacking])


@settings(max_examples=25)
@given(
    kinds=st.lists(st.tuples(st.sampled_from(KINDS), st.integers(1, 3)), min_size=1, max_size=4),
    budget=st.sampled_from([20, 31.7, 300, 1e5]),
    until_called=st.booleans(),
    rounds=st.integers(1, 5),
    fee=st.sampled_from([0, 5]),
    lot=st.sampled_from([1, 7]),
)
def test_it_keeps_to_the_budget_and_the_rounds(kinds, budget, until_called, rounds, fee, lot):
    tasks = [task(name, kind, [0.5, 0.48, 0.1][:labels]) for name, (kind, labels) in enumerate(kinds)]
    outcome = Outcome(tasks, Goal(budget, until_called, rounds=rounds), fee=fee, lot=lot)
    assert outcome.spent <= budget
    assert 1 <= len(outcome.rounds) <= rounds
    assert set(outcome.total) == {key for _, circuits in tasks for key in circuits}


@pytest.mark.parametrize("kind", KINDS)
def test_clear_tasks_are_called(kind):
    outcome = Outcome([task(name, kind, [0.1, 0.6, 0.2]) for name in range(20)], Goal(until_called=True))
    assert outcome.called.sum() >= 19
    assert set(outcome.answers[outcome.called]) == {1}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("labels", [2, 5])
def test_a_label_that_is_not_the_best_is_seldom_called(kind, labels):
    scores = [0.4] * (labels - 1) + [0.4 + 1e-6]
    outcome = Outcome([task(name, kind, scores) for name in range(80)], Goal(None, True, confidence=0.8, rounds=4))
    assert np.mean(outcome.called & (outcome.answers != labels - 1)) <= 0.2


def test_shots_go_to_the_tasks_and_labels_in_doubt():
    tasks = [task(name, "separate", [0.5, 0.4, 0.02]) for name in range(5)]
    tasks += [task(name, "separate", [0.9, 0.1, 0.02]) for name in range(5, 10)]
    total = Outcome(tasks, Goal(budget=400)).total
    close, hopeless, clear = (
        sum(total[name, label].shots for name in names)
        for names, label in [(range(5), "1"), (range(5), "2"), (range(5, 10), "1")]
    )
    assert close > 3 * max(hopeless, clear)


def test_rounds_beat_one_round_for_the_same_money():
    tasks = [task(name, "separate", [0.03, 0.03, 0.2, 0.03]) for name in range(150)]
    once, in_rounds = (np.sum(Outcome(tasks, Goal(500, rounds=rounds)).answers != 2) for rounds in (1, 8))
    assert in_rounds < once / 2


def test_money_that_would_buy_nothing_is_kept():
    assert Outcome([task(name, "joint", [0.9, 0.01]) for name in range(10)], Goal(budget=1e6)).spent < 100


def test_a_budget_below_one_shot_of_each_circuit_is_refused():
    with pytest.raises(qdcc.QdccError, match=r"costs 5\.10 coins"):
        Outcome([task(0, "separate", [0.5, 0.2])], Goal(budget=5))


@pytest.mark.parametrize("options", [{"budget": 0}, {"budget": float("nan")}, {"budget": "9"}, {"rounds": 0}])
def test_a_wrong_goal(options):
    with pytest.raises(qdcc.UsageError, match=f"`{next(iter(options))}` must be"):
        Goal(**options)


def test_a_discourse_that_needs_most_of_the_budget_still_gets_its_score():
    contest, chances = task("rare", "discourse", [0.9, 0.1])
    rare = contest, {key: own / 10 for key, own in chances.items()}  # its accepted shots cost 10 coins each
    total = Outcome([rare, task("other", "joint", [0.6, 0.2])], Goal(budget=300)).total
    assert total["rare", "0"].successes >= 10


def rarely_passing(chance):
    contest, chances = task("rare", "discourse", [0.5, 0.4])
    return contest, {key: own / own.sum() * chance for key, own in chances.items()}


def test_like_tasks_do_not_leave_the_last_rounds_money_unspent():
    outcome = Outcome([task(name, "joint", [0.3, 0.25]) for name in range(10)], Goal(1000, rounds=1))
    assert 950 < outcome.spent <= 1000


def test_some_like_discourses_get_scores_if_not_all_can():
    total = Outcome([task(name, "discourse", [0.8, 0.2]) for name in range(10)], Goal(100, rounds=1)).total
    assert sum(tally.successes >= 10 for tally in total.values()) >= 3


@pytest.mark.parametrize("rounds", [1, 2])
def test_few_rounds_are_enough_to_call_clear_tasks(rounds):
    outcome = Outcome([task(name, "joint", [0.4, 0.2]) for name in range(20)], Goal(2000, True, rounds=rounds))
    assert outcome.called.all()


def test_a_hopeless_task_does_not_take_the_money_that_would_call_the_others():
    tasks = [rarely_passing(1e-9), *(task(name, "joint", [0.4, 0.2]) for name in range(20))]
    assert Outcome(tasks, Goal(1000, until_called=True)).called[1:].all()


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("goal", "tariff"),
    [
        (Goal(1e308, rounds=2), {}),
        (Goal(100, rounds=10**12), {"fee": 0}),
        (Goal(100), {"price": 0}),
        (Goal(until_called=True), {"price": 0}),
    ],
)
def test_extreme_budgets_rounds_prices_and_chances(goal, tariff):
    outcome = Outcome([task(0, "separate", [0.1, 0.9]), rarely_passing(1e-310)], goal, **tariff)
    assert outcome.answers[0] == 1
    assert outcome.spent <= (goal.budget or outcome.spent)
