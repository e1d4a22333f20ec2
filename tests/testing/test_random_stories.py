import random

import pytest

from qdcc.testing.choices import Choices
from qdcc.testing.random_stories import random_story
from qdcc.testing.trials import loaded


@pytest.mark.parametrize(("qubits", "least_nouns", "least_verbs"), [(1, 2, 5), (1, 1, 5), (1, 3, 0), (2, 2, 1)])
def test_the_smallest_settings_give_programs(qubits, least_nouns, least_verbs):
    for seed in range(40):
        example = random_story(Choices(random.Random(seed).randint), qubits, least_nouns, least_verbs)
        assert list(loaded(example.source).tasks) == ["ask"]
