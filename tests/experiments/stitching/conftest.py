from functools import cache

import pytest

import qdcc
from tests.helpers import ROOT


@pytest.fixture(scope="session")
def circuits_for():
    """The circuits of the following example, under these options."""

    @cache
    def compile_with(**options):
        program = qdcc.load(ROOT / "examples" / "following.qdc")
        return qdcc.compile(program, random_weights=1, **options).circuits

    return compile_with
