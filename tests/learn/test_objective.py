import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize

import qdcc
from qdcc.learn.loss import Answers, Loss, Quality
from qdcc.learn.options import SHOTS
from tests.helpers import close

# Tasks of two kinds, with different numbers of labels, and one without a label.
SOURCE = """
noun Ann, Bo  box hums(a), sings(a), nods(a), meets(a, b) { ancillas = 1 }, unasked(a)
text met { meets(Ann, Bo) }  text hum { hums(Ann) }  text song { sings(Ann) }
question two about met expects b { a { hums(Bo) } b { sings(Bo) } }
question three about met expects c { a { hums(Ann) } b { sings(Ann) } c { nods(Ann) } }
closest near to met among hum, song expects hum
scalar plain { unasked(Ann) test(Ann) }
"""


@pytest.fixture(scope="module")
def objective():
    return qdcc.objective(qdcc.loads(SOURCE))


@pytest.mark.parametrize("options", [{}, {"rows": [2, 0], "sharpness": 7.0, "floor": 0.1}])
def test_the_gradient_matches_finite_differences(objective, options):
    angles = objective.random_angles(1)
    value, gradient = objective(angles, **options)
    assert value == close(objective.value(angles, **options))
    assert gradient == close(approx_fprime(angles, lambda nearby: objective.value(nearby, **options)), 1e-5)


def test_the_loss_is_the_cross_entropy_of_the_evaluated_scores(objective):
    angles = objective.random_angles(2)
    expects = {"two": "b", "three": "c", "near": "hum"}
    results = qdcc.evaluate(qdcc.loads(SOURCE), weights=objective.weights(angles), tasks=expects)
    shares = [results[task].scores[label] / sum(results[task].scores.values()) for task, label in expects.items()]
    assert objective.value(angles) == close(-np.log(shares).mean(), 1e-6)


def test_scipy_can_drive_it(objective):
    found = minimize(objective, objective.random_angles(0), jac=True, method="L-BFGS-B")
    assert objective.quality(found.x).accuracy == 1
    assert list(objective.angles(objective.weights(found.x))) == list(found.x)
    assert "unasked/1" not in objective.slices


def test_bad_arguments(objective):
    angles = objective.random_angles(0)
    for arguments in ([angles[1:]], [angles * np.nan], [angles, [3]], [angles, [-1]], [angles, []], [angles, None, 0]):
        with pytest.raises(qdcc.UsageError):
            objective(*arguments)


def test_zero_scores_give_a_finite_loss():
    value, gradient = Loss(300).with_gradient(np.array([[0.0, 1.0], [0.0, -1e-17]]), answers([0, 1], 2))
    assert np.isfinite([value, *gradient.flat]).all()


def answers(expected, labels):
    return Answers(np.array(expected), np.ones((len(expected), labels), bool))


@pytest.mark.parametrize("scores", [(0.5, 0.48), (0.02, 0.015), (0.9, 0.91), (0.6, 0.1)])
def test_the_accuracy_at_shots_is_what_sampling_gives(scores):
    counts = np.random.default_rng(0).binomial(SHOTS, scores, (20_000, 2))
    sampled = np.mean(np.sign(counts[:, 0] - counts[:, 1]) + 1) / 2
    assert Quality.of(np.array([scores]), answers([0], 2)).shot_accuracy == close(sampled, 0.015)


def test_a_clear_margin_has_more_merit_than_a_larger_ratio():
    clear, faint = (Quality.of(np.array([scores]), answers([0], 2)) for scores in ((0.6, 0.3), (1e-4, 1e-8)))
    assert clear.merit > faint.merit
