"""Choosing a form, an order and the legs to slice, for each label of a task."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qdcc.exact.boxes import Box, Form
from qdcc.exact.memory import DEFAULT_MEMORY, size_text
from qdcc.exact.network import DISCARDED, Network, Shape, network_of
from qdcc.exact.order import Legs, Order, ending_with, greedy, leg_to_slice, priced, size_of, sweep
from qdcc.exact.schedule import Plan, Schedule, plan_of, schedule_of
from qdcc.ir.diagram import Diagram
from qdcc.ir.readout import Readout
from qdcc.ir.rewrites.cancel import cancel
from qdcc.ir.rewrites.light_cone import light_cone
from qdcc.support.diagnostics import Message

OUT_OF_REACH = Message(
    "{subject} is out of reach of exact contraction",
    note="the best order found takes {products} multiplications and {needed} of memory; the limits are {most} and "
    "{memory}",
    help="{advice}",
)


class Runner(NamedTuple):
    """What a planner should know of whatever will run its schedules. Costs are in real multiplications."""

    cheap: float
    """The cost for each box below which a second opinion takes longer than it could save."""
    search_above: float
    """The cost from which a better order repays the search."""
    move: float
    """The cost to save, or hope to, for each move of the search."""
    traffic: float
    """The cost of making one entry of a tensor."""
    most: float
    slices: bool
    """Whether it slices and drops finished tensors. Otherwise it keeps each, and a cotangent."""
    advice: str


BLAS = Runner(1000, 1e8, 1000, 128, 1e14, True, "estimate its scores from shots with `qdcc run`")
LOOPS = Runner(
    200, 2e4, 0.5, 2, 1e11, False, "train on shorter texts, and score this one with `qdcc eval` or `qdcc run`"
)
"""A batch runs each schedule hundreds of times, and its multiplications are slower."""

_REAL_PRODUCTS = {Form.MIXED: 1, Form.PURE: 4}
_CALL = 1e5
"""The cost of one call to numpy, which each slice pays again."""
_MOST_MOVES = 1e8
_COMFORTABLE, _OVERHEAD = 1e8, 1.25
"""Fresh memory is slow, so slicing goes on towards this many bytes while it adds little work."""


def pruned(diagram: Diagram) -> Diagram:
    return light_cone(cancel(light_cone(diagram)))


class Planner:
    """Remembers each shape's order, since small stories often have the same one. It uses `form` if one is given."""

    def __init__(self, runner: Runner, memory: float = DEFAULT_MEMORY, form: Form | None = None) -> None:
        self._runner, self._memory, self._form = runner, memory, form
        self._quick: dict[tuple[Form, Shape], Order] = {}
        self._searched: dict[tuple[Form, Shape], Order] = {}
        self._plans: dict[tuple[Form, Shape, int | None], Plan] = {}

    def schedules(self, diagrams: Sequence[Diagram], subject: str) -> list[Schedule]:
        """The work for the pruned diagrams of one task's labels. Raises `QdccError` if it is out of reach."""
        alike: defaultdict[tuple[Form, Shape], dict[int, tuple[Box, ...]]] = defaultdict(dict)
        for label, diagram in enumerate(diagrams):
            form, (boxes, shape) = self._cheaper(diagram)
            alike[form, shape][label] = boxes
        by_form: defaultdict[Form, list[tuple[int, Sequence[Box], Plan]]] = defaultdict(list)
        for (form, shape), labels in alike.items():
            key = form, shape, _answer(form, labels)
            if key not in self._plans:
                self._plans[key] = plan_of(form, shape, ending_with(self._order(form, shape).path, key[2]))
            by_form[form] += [(label, boxes, self._plans[key]) for label, boxes in labels.items()]
        schedules = [schedule_of(labels) for labels in by_form.values()]
        if self._runner.slices and any(map(self._is_large, schedules)):
            schedules = [self._sliced(form, shape, labels) for (form, shape), labels in alike.items()]
        for schedule in schedules:
            if not self._fits(schedule) or self._cost(schedule) > self._runner.most:
                raise OUT_OF_REACH.error(
                    subject=subject,
                    products=f"{'over ' * (self._cost(schedule) > 1e50)}{min(self._cost(schedule), 1e50):.1e}",
                    needed=size_text(self._bytes(schedule)),
                    most=f"{self._runner.most:.0e}",
                    memory=size_text(self._memory),
                    advice=self._runner.advice + ", or allow more `--memory`" * (sum(schedule.slices) > 0),
                )
        return schedules

    def _bytes(self, schedule: Schedule) -> float:
        return schedule.peak_bytes if self._runner.slices else 2 * schedule.total_bytes

    def _fits(self, schedule: Schedule) -> bool:
        return self._bytes(schedule) <= self._memory

    def _is_large(self, schedule: Schedule) -> bool:
        return schedule.peak_bytes > min(self._memory, _COMFORTABLE)

    def _cost(self, schedule: Schedule) -> float:
        calls = len(schedule.merges) * (schedule.form ** sum(schedule.slices) - 1)
        return float(schedule.products * _REAL_PRODUCTS[schedule.form] + _CALL * calls)

    def _cheaper(self, diagram: Diagram) -> tuple[Form, Network]:
        if self._form:
            return self._form, network_of(diagram, self._form)
        if diagram.readout is Readout.OUTCOME:  # its chances are divided by their sum, so tiny ones need their digits
            return Form.PURE, network_of(diagram, Form.PURE)
        mixed = network_of(diagram, Form.MIXED)
        cost = self._quick_order(Form.MIXED, mixed.shape).products
        discards = sum([box.discards + legs.count(DISCARDED) for box, legs in zip(*mixed, strict=True)])
        # The pure form ends in a vector over all that is discarded, and cannot cost less than making that.
        if cost <= max(self._runner.cheap * len(mixed.boxes), _REAL_PRODUCTS[Form.PURE] * size_of(discards + 1, 2)):
            return Form.MIXED, mixed
        pure = network_of(diagram, Form.PURE)
        pure_cost = _REAL_PRODUCTS[Form.PURE] * self._quick_order(Form.PURE, pure.shape).products
        # A search gains far more on a closed network, so the pure form gets one only if it starts close.
        if cost < 1e6 * pure_cost:
            cost = self._order(Form.MIXED, mixed.shape).products
        if pure_cost < 100 * cost:
            pure_cost = _REAL_PRODUCTS[Form.PURE] * self._order(Form.PURE, pure.shape).products
        return (Form.PURE, pure) if pure_cost < cost else (Form.MIXED, mixed)

    def _quick_order(self, form: Form, shape: Shape) -> Order:
        if (form, shape) not in self._quick:
            order = greedy(legs := _legs(shape), form)
            is_cheap = order.products < self._runner.cheap * len(legs)
            self._quick[form, shape] = order if is_cheap else min(order, sweep(legs, form))
        return self._quick[form, shape]

    def _order(self, form: Form, shape: Shape) -> Order:
        order = self._quick_order(form, shape)
        if order.products < max(self._runner.search_above, self._runner.cheap * len(shape)):
            return order
        if (form, shape) not in self._searched:
            self._searched[form, shape] = self._improved(form, _legs(shape), order, _MOST_MOVES, hottest=1.0)
        return self._searched[form, shape]

    def _improved(self, form: Form, legs: Legs, order: Order, most_moves: float, hottest: float) -> Order:
        """Search in ever longer runs, until the search has cost about as much as what is left to save."""
        from qdcc.exact.anneal import Annealer

        annealer, sweeps = Annealer(legs, order.path, form, self._runner.traffic), 100
        while 0 < sweeps * annealer.moves_per_sweep < min(order.products / self._runner.move, most_moves):
            order, sweeps = annealer.run(sweeps, hottest), 3 * sweeps
            if sweeps > 3000 and order.products > 1e6 * self._runner.most:
                break
        return order

    def _sliced(self, form: Form, shape: Shape, labels: Mapping[int, Sequence[Box]]) -> Schedule:
        """Hold one leg after another at a fixed index, until the rest fits or has become too costly."""
        legs, path = _legs(shape), self._order(form, shape).path
        ends = Counter(leg for own in legs for leg in own)
        held: list[int] = []
        fitting: list[Schedule] = []
        while True:
            open, closed = ([leg for leg in held if ends[leg] == count] for count in (1, 2))
            plan = plan_of(form, shape, ending_with(path, _answer(form, labels)), open, closed)
            schedule = schedule_of((label, boxes, plan) for label, boxes in labels.items())
            most = min(self._runner.most, _OVERHEAD * self._cost(fitting[0])) if fitting else self._runner.most
            if self._cost(schedule) <= most and self._fits(schedule):
                fitting.append(schedule)
            if self._cost(schedule) > most or not self._is_large(schedule) or not any(legs):
                return fitting[-1] if fitting else schedule
            held.append(leg_to_slice(legs, path, form))
            legs = [own - {held[-1]} for own in legs]
            if (order := priced(legs, path, form)).products > self._runner.search_above:
                path = self._improved(form, legs, order, _MOST_MOVES / 30, hottest=4.0).path


def _legs(shape: Shape) -> Legs:
    return [frozenset(own) - {DISCARDED} for own in shape]


def _answer(form: Form, labels: Mapping[int, Sequence[Box]]) -> int | None:
    """The box to contract last, so that the labels share all the rest. An open network ends with its answer anyway."""
    if form is Form.PURE or len(labels) == 1:
        return None
    return next((i for i, boxes in enumerate(zip(*labels.values(), strict=True)) if len({*boxes}) > 1), None)
