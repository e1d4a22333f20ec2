"""qdcc's own least squares, against SciPy's."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from benchmarks.fits import Fit, Settings, scipy_solve
from qdcc.compiler.synthesis import levenberg
from qdcc.compiler.synthesis.channel import Boundary, Fate
from qdcc.compiler.synthesis.lines import least_entanglers
from qdcc.compiler.synthesis.templates import Hardware, complete_templates

BOUNDARY = Boundary((False, False, True), (Fate.KEPT, Fate.KEPT, Fate.DISCARDED))
SCIPY = Settings("lm", 1e-4, 0.1)


def residuals(fit):
    return levenberg.residuals(fit.flips, fit.phases, fit.angles, fit.rows, fit.columns, fit.target)


def planted_fit(entangler, seed):
    """A fit whose target the template makes at angles near those that it starts from."""
    hardware, generator = Hardware(entangler), np.random.default_rng(seed)
    template = complete_templates(BOUNDARY, hardware, least_entanglers(BOUNDARY, hardware))[0]
    rows, columns = template.corner
    nothing = np.zeros((len(rows), len(columns)), complex)
    fit = Fit(*template.arrays, template.random_angles(generator), rows, columns, nothing, 200)
    target = -residuals(fit).view(complex).reshape(nothing.shape)
    fit.angles[fit.free] += generator.normal(0, 0.05, len(fit.free))
    return fit._replace(target=target)


@pytest.mark.parametrize("entangler", ["rzz", "cz"])
@pytest.mark.parametrize("seed", range(3))
def test_both_solvers_reach_a_target_that_the_template_can_make(entangler, seed):
    start = planted_fit(entangler, seed)
    ours, theirs = start.copy(), start.copy()
    assert levenberg.solve(*ours)
    assert scipy_solve(SCIPY, *theirs)
    assert np.abs(residuals(start)).max() > 1e-2
    assert np.abs([residuals(ours), residuals(theirs)]).max() < 1e-11
    assert np.array_equal(np.delete(ours.angles, start.free), np.delete(start.angles, start.free))


def test_both_solvers_refuse_a_target_out_of_reach_and_come_equally_near():
    start = planted_fit("rzz", 0)
    start = start._replace(target=1.01 * start.target)
    ours, theirs = start.copy(), start.copy()
    assert not levenberg.solve(*ours)
    assert not scipy_solve(SCIPY, *theirs)
    assert np.linalg.norm(residuals(ours)) == pytest.approx(np.linalg.norm(residuals(theirs)), rel=1e-2)


def test_the_jacobian_is_that_of_finite_differences():
    fit = planted_fit("cz", 0)
    differences = approx_fprime(fit.angles, lambda angles: -residuals(fit._replace(angles=angles)))
    slopes = levenberg.jacobian(fit.flips, fit.phases, fit.free, fit.angles, fit.rows, fit.columns)
    assert np.allclose(slopes, differences.T[fit.free], atol=1e-6)
