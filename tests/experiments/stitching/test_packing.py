from collections import Counter
from math import ceil

from hypothesis import given
from hypothesis import strategies as st

from qdcc.experiments.stitching.packing import Item, Layout, Packer

ITEMS = st.builds(
    Item, bits=st.integers(1, 6), gates=st.integers(1, 120), price=st.integers(0, 50).map(lambda n: n / 64)
)


def price_of(packer, layouts):
    def one(layout):
        return packer.fee + layout.shots * sum(packer.items[i].price * slots for i, slots in layout.repeats.items())

    return sum(one(layout) * layout.times for layout in layouts)


@given(st.lists(st.tuples(ITEMS, st.integers(1, 40) | st.integers(1, 10**15)), min_size=1, max_size=12))
def test_every_circuit_gets_its_shots_within_the_limits(drawn):
    items, wanted = zip(*drawn, strict=True)
    given_shots = Counter()
    for repeats, shots, times in Packer(items, 20, 100, 25, 5).layouts(dict(enumerate(wanted))):
        assert 1 <= shots <= 25
        if sum(repeats.values()) > 1:
            assert sum(items[index].bits * slots for index, slots in repeats.items()) <= 20
            assert sum(items[index].gates * slots for index, slots in repeats.items()) <= 100
        given_shots.update({index: slots * shots * times for index, slots in repeats.items()})
    assert all(given_shots[index] >= count for index, count in enumerate(wanted))


@given(st.lists(st.tuples(ITEMS, st.integers(1, 60)), min_size=1, max_size=8))
def test_no_single_program_is_cheaper(drawn):
    items, wanted = zip(*drawn, strict=True)
    packer = Packer(items, 200, 3000, 100, 5)
    price = price_of(packer, packer.layouts(dict(enumerate(wanted))))
    for shots in range(1, 61):
        slots = [ceil(count / shots) for count in wanted]
        bits = sum(item.bits * count for item, count in zip(items, slots, strict=True))
        gates = sum(item.gates * count for item, count in zip(items, slots, strict=True))
        if bits <= 200 and gates <= 3000:
            assert price <= price_of(packer, [Layout(dict(enumerate(slots)), shots)])


def test_of_two_programs_at_one_price_the_shorter_wins():
    assert Packer([Item(1, 10, 0.5)] * 2, 100, 1000, 100, 5).layouts({0: 6, 1: 18}) == [Layout({0: 1, 1: 3}, 6)]


def test_a_second_fee_is_paid_only_where_rounding_up_costs_more():
    def programs(price):
        return len(Packer([Item(1, 10, price)] * 2, 2, 1000, 100, 5).layouts({0: 50, 1: 40}))

    assert (programs(0.4), programs(0.6)) == (1, 2)
