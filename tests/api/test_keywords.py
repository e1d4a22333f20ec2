"""A misspelt option of the API is a `UsageError` that names it."""

from inspect import isfunction

import pytest

import qdcc
from tests.helpers import ROOT

WHERE = ROOT / "examples/where.qdc"


@pytest.mark.parametrize("name", [name for name in qdcc.__all__ if isfunction(getattr(qdcc, name))])
def test_every_function_refuses_an_unknown_option(name):
    with pytest.raises(qdcc.UsageError, match=f"`{name}` has no option `zzz`; it has `"):
        getattr(qdcc, name)(WHERE, zzz=1)


@pytest.mark.parametrize(
    ("name", "typed", "meant"), [("draw", "veiw", "view"), ("compile", "taget", "target"), ("run", "levle", "level")]
)
def test_the_nearest_option_is_suggested(name, typed, meant):
    with pytest.raises(qdcc.UsageError, match=f"no option `{typed}`; did you mean `{meant}`"):
        getattr(qdcc, name)(WHERE, **{typed: 1})
