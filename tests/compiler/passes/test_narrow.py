"""What `narrow` saves, against every order of the gates."""

from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from qdcc.compiler.passes.allocate import least_width
from qdcc.compiler.passes.narrow import narrow
from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate


@given(st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=2, unique=True), min_size=1, max_size=6))
def test_narrow_finds_the_least_width_of_small_circuits(pairs):
    gates = [Gate("cz", tuple(pair)) for pair in pairs]

    def is_valid(order):
        return all(not {*pairs[a]} & {*pairs[b]} for i, a in enumerate(order) for b in order[i:] if b < a)

    orders = filter(is_valid, permutations(range(len(gates))))
    least = min(least_width(Circuit(6, 0, tuple(gates[i] for i in order))) for order in orders)
    assert least_width(narrow(Circuit(6, 0, tuple(gates)))) == least
