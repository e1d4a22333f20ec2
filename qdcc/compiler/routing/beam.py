"""A beam search that places and routes blocks, from the end of the circuit to its start, in numba.

Backwards, a light cone grows from its tested qubits, so nearly every block already has a qubit on the lattice. A
discarded output *appears* beside it, and a fresh input *vanishes*, leaving a site that must hold a zero by then. A
qubit that appears on such a site costs a reset. A qubit that steps onto any vacant site costs two gates, not a swap's
three, because forwards it steps onto a zero and leaves one behind.

A state is one row of integers: what each site holds, each site's time in layers, and the site of each slot. A slot
is a qubit while it is alive. Costs are in two-qubit gates.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qdcc.support.jit import compiled

Array = NDArray[Any]

FREE, ZERO = -1, -2  # what a vacant site holds: anything at all, or a zero that a later gate counts on
APPEAR, RESET, STEP, SWAP, BLOCK = range(5)  # the kinds of event
EARLIER, KIND, SITE_A, SITE_B, SITE_C, LAYOUT = range(6)  # the columns of an event
_COLUMNS = 6

_ORDERS = np.array([[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]])
_TERMS = 24  # future meetings that a state is judged by
_HORIZON = 60  # blocks in which to look for them
_PLACES = 6  # sites at which a qubit may appear, near each of its partners
_FANOUT = 24  # successors of one state
_PER_WAIT, _PER_BLOCK = 0.7, 0.92  # how a meeting counts for less, by the blocks before it on its qubits and in all
_STEP_GATES, _SWAP_GATES = 2, 3
_STEP_COST = float(_STEP_GATES)
_MOST_NEIGHBOURS = 4
_RESET_COST = 0.5  # besides that of its error, and of the waiting that it causes
_DEPTH_COST = 0.018  # of one layer of the whole circuit, for each slot


class Sites(NamedTuple):
    """A `Graph` as numba takes it."""

    weights: Array
    distances: Array
    nearest: Array
    readout: Array
    reset: Array
    idle: Array
    centre: int
    reset_layers: int
    """Negative if there is no reset."""


class Blocks(NamedTuple):
    """Last block first. Each array has a row for each block, and in it an entry for each of up to three qubits."""

    slots: Array
    """-1 past the block's width."""
    appeared: Array
    """The block at which the qubit appears."""
    vanishes: Array
    measured: Array
    entanglers: Array
    """By the qubit that comes out in the middle, and then by the order of the inputs."""
    owed: Array
    """One entry: the free sites to keep for qubits that are still to appear, where there is no reset."""


class Pool(NamedTuple):
    """Some states of the search. The first `size[0]` rows of each array are in use."""

    states: Array
    costs: Array
    outlooks: Array
    """The cost so far, plus a guess at the routing to come."""
    events: Array
    """The event that led to each state. Its column `EARLIER` is the place in the log of the event before it."""
    size: Array


@compiled
def _offsets(lattice: Sites) -> tuple[int, int]:
    """Where the sites' times start in a state's row, and where the slots' sites do. What the sites hold comes first."""
    sites = len(lattice.weights)
    return sites, 2 * sites


@compiled
def _pool(capacity: int, row: int) -> Pool:
    states, events = np.empty((capacity, row), np.int32), np.empty((capacity, _COLUMNS), np.int32)
    return Pool(states, np.empty(capacity), np.empty(capacity), events, np.zeros(1, np.int64))


@compiled
def _successor(
    source: Pool, parent: int, pool: Pool, cost: float, kind: int, a: int, b: int, c: int, layout: int
) -> Array:
    """Add a copy of a state to the pool, reached by this event, and return it for the caller to change."""
    new = pool.size[0]
    pool.size[0] += 1
    state: Array = pool.states[new]
    old = source.states[parent]
    for i in range(len(state)):
        state[i] = old[i]
    pool.costs[new] = source.costs[parent] + cost
    event = pool.events[new]
    event[EARLIER], event[KIND], event[LAYOUT] = source.events[parent, EARLIER], kind, layout
    event[SITE_A], event[SITE_B], event[SITE_C] = a, b, c
    return state


@compiled
def _meetings(blocks: Blocks, now: int, slot_count: int) -> tuple[Array, Array]:
    """The pairs of living slots that meet soon, and how much each counts. (slot, -1) will need a vacant neighbour."""
    pairs, pulls, count = np.empty((_TERMS + 2, 2), np.int64), np.empty(_TERMS + 2), 0
    waits = np.zeros(slot_count)
    for block in range(now + 1, min(now + _HORIZON, len(blocks.slots))):
        wait, previous = 0.0, -1
        for slot in blocks.slots[block]:
            if slot >= 0:
                wait = max(wait, waits[slot])
        pull = _PER_WAIT**wait * _PER_BLOCK ** (block - now - 1)
        needs_a_site = False
        for i in range(3):
            slot = blocks.slots[block, i]
            if slot < 0:
                continue
            waits[slot] = 0 if blocks.vanishes[block, i] else wait + 1
            needs_a_site |= blocks.appeared[block, i] == block
            if blocks.appeared[block, i] <= now:
                if previous >= 0:
                    pairs[count, 0], pairs[count, 1], pulls[count] = previous, slot, pull
                    count += 1
                previous = slot
        if needs_a_site and previous >= 0 and wait == 0:
            pairs[count, 0], pairs[count, 1], pulls[count] = previous, -1, pull
            count += 1
        if count >= _TERMS:
            break
    return pairs[:count], pulls[:count]


@compiled
def _spread(distances: Array, at: Array, slots: Array) -> int:
    """The steps that a block's placed qubits need to stand in a row."""
    a, b, c = at[slots[0]], at[slots[1]] if slots[1] >= 0 else -1, at[slots[2]] if slots[2] >= 0 else -1
    if a < 0:
        a, c = c, a
    if b < 0:
        b, c = c, b
    if a < 0 or b < 0:
        return 0
    if c < 0:
        return int(distances[a, b] - 1)
    ab, bc, ac = distances[a, b], distances[b, c], distances[a, c]
    return int(ab + bc + ac - max(ab, bc, ac) - 2)


@compiled
def _judge(pool: Pool, lattice: Sites, slots: Array, pairs: Array, pulls: Array, is_run: bool) -> None:
    """Set each state's outlook. `is_run` says whether the block on `slots` is done."""
    time_of, site_of = _offsets(lattice)
    for index in range(pool.size[0]):
        holds, at = pool.states[index], pool.states[index, site_of:]
        guess = 0.0 if is_run else _STEP_COST * _spread(lattice.distances, at, slots)
        for term in range(len(pulls)):
            here = at[pairs[term, 0]]
            if here < 0:
                continue
            if pairs[term, 1] < 0:
                clearing = _STEP_COST  # the cost of making a neighbour vacant
                for site in lattice.nearest[here, 1 : 1 + _MOST_NEIGHBOURS]:
                    if lattice.distances[here, site] == 1 and holds[site] < 0:
                        clearing = min(clearing, 0.0 if holds[site] == FREE else _STEP_COST / 2)
                guess += pulls[term] * clearing
            elif at[pairs[term, 1]] >= 0:
                guess += pulls[term] * _STEP_COST * (lattice.distances[here, at[pairs[term, 1]]] - 1)
        layers = 0
        for site in range(len(lattice.weights)):
            layers = max(layers, holds[time_of + site])
        guess += _DEPTH_COST * len(at) * layers
        pool.outlooks[index] = pool.costs[index] + guess


@compiled
def _select(pool: Pool, beam: Pool, breadth: int, sites: int, log: Array, logged: int) -> int:
    """Keep the best states that differ in what the sites hold, and log their events."""
    seen = np.zeros(8 * breadth + 1, np.int64)
    beam.size[0] = 0
    for index in np.argsort(pool.outlooks[: pool.size[0]], kind="mergesort"):
        if beam.size[0] == breadth:
            break
        key = 1  # a hash of what the sites hold, for which `seen` is a table with open addressing
        for site in range(sites):
            key = key * 1_000_003 + pool.states[index, site]
        place = key % len(seen)
        while seen[place] and seen[place] != key:
            place = (place + 1) % len(seen)
        if seen[place] != key:
            seen[place] = key
            _successor(pool, index, beam, 0.0, 0, 0, 0, 0, 0)  # a plain copy, since its real event goes to the log
            beam.events[beam.size[0] - 1, EARLIER], beam.outlooks[beam.size[0] - 1] = logged, pool.outlooks[index]
            for column in range(_COLUMNS):
                log[logged, column] = pool.events[index, column]
            logged += 1
    pool.size[0] = 0
    return logged


@compiled
def _waiting(lattice: Sites, state: Array, site: int, until: int) -> float:
    """The cost of leaving a site idle until that time. A vacant one waits for free."""
    if state[site] < 0:
        return 0.0
    time_of, _ = _offsets(lattice)
    return float(lattice.idle[site] * (until - state[time_of + site]))


@compiled
def _appear(beam: Pool, parent: int, pool: Pool, lattice: Sites, slot: int, near: int, measured: bool) -> None:
    """Put a slot on each of the vacant sites closest to `near`."""
    time_of, site_of = _offsets(lattice)
    old, found, reach = beam.states[parent], 0, len(lattice.weights)
    for site in lattice.nearest[near]:
        if found == _PLACES or lattice.distances[near, site] > reach:
            break
        if old[site] >= 0 or (old[site] == ZERO and lattice.reset_layers < 0):
            continue
        found, reach = found + 1, min(reach, lattice.distances[near, site] + 1)
        cost, time = lattice.readout[site] if measured else 0.0, old[time_of + site]
        if old[site] == ZERO:
            time += 2 * lattice.reset_layers if measured else lattice.reset_layers  # a measurement is as slow
            cost += _RESET_COST + lattice.reset[site]
        time = max(time, old[time_of + near])
        cost += _waiting(lattice, old, near, time)
        state = _successor(beam, parent, pool, cost, RESET if old[site] == ZERO else APPEAR, site, 0, 0, 0)
        state[site], state[time_of + site], state[site_of + slot] = slot, time, site
        if old[near] >= 0:
            state[time_of + near] = time


@compiled
def _approach(beam: Pool, parent: int, pool: Pool, lattice: Sites, slots: Array, spread: int, owed: int) -> None:
    """Every step or swap that brings the block's qubits closer together, and leaves `owed` sites free."""
    time_of, site_of = _offsets(lattice)
    old, capacity = beam.states[parent], pool.size[0] + _FANOUT // 2
    at, free = old[site_of:], 0
    if owed:
        for site in range(len(lattice.weights)):
            if old[site] == FREE:
                free += 1
    may_spend = not owed or free > owed  # a step onto a free site uses it up, and a swap does not
    for slot in slots:
        if slot < 0 or at[slot] < 0:
            continue
        here = at[slot]
        for there in lattice.nearest[here, 1:]:
            if lattice.distances[here, there] > 1 or pool.size[0] + 2 > capacity:
                break
            other, at[slot] = old[there], there
            helps = _spread(lattice.distances, at, slots) < spread
            at[slot] = here
            if not helps or (other >= 0 and (other == slots[0] or other == slots[1] or other == slots[2])):
                continue
            fewest = _STEP_GATES if other == ZERO or (other == FREE and may_spend) else _SWAP_GATES
            most = _STEP_GATES if other == ZERO else _SWAP_GATES
            for gates in range(fewest, most + 1):
                is_step = gates == _STEP_GATES
                start = max(old[time_of + here], old[time_of + there])
                cost = gates * lattice.weights[here, there] + _waiting(lattice, old, here, start)
                cost += _waiting(lattice, old, there, start)
                state = _successor(beam, parent, pool, cost, STEP if is_step else SWAP, here, there, 0, 0)
                state[there], state[here], state[site_of + slot] = slot, ZERO if is_step else other, there
                state[time_of + here] = state[time_of + there] = start + gates
                if other >= 0:
                    state[site_of + other] = here


@compiled
def _run(beam: Pool, parent: int, pool: Pool, lattice: Sites, blocks: Blocks, block: int) -> None:
    """Run a block whose qubits stand in a row, with its inputs in every order."""
    time_of, site_of = _offsets(lattice)
    old, slots = beam.states[parent], blocks.slots[block]
    width = 3
    while slots[width - 1] < 0:
        width -= 1
    # A narrower block repeats its last site.
    a, b, c = old[site_of + slots[0]], old[site_of + slots[min(1, width - 1)]], old[site_of + slots[width - 1]]
    middle = 1
    if width == 3 and lattice.distances[a, b] + lattice.distances[b, c] > 2:
        middle = 0 if lattice.distances[b, c] > 1 else 2
        a, b, c = (b, a, c) if middle == 0 else (a, c, b)
    weight = lattice.weights[a, b] if width < 3 else (lattice.weights[a, b] + lattice.weights[b, c]) / 2
    start = max(old[time_of + a], old[time_of + b], old[time_of + c])
    waiting = _waiting(lattice, old, a, start) + _waiting(lattice, old, c, start)
    if width == 3:
        waiting += _waiting(lattice, old, b, start)
    for order in range(len(_ORDERS)):
        entanglers = blocks.entanglers[block, middle, order]
        if entanglers < 0:
            continue
        state = _successor(
            beam, parent, pool, entanglers * weight + waiting, BLOCK, a, b, c, middle * len(_ORDERS) + order
        )
        for i in range(width):
            site, vanishes = (a, b, c)[_ORDERS[order, i]], blocks.vanishes[block, i]
            state[site], state[site_of + slots[i]] = (ZERO, -1) if vanishes else (slots[i], site)
            state[time_of + site] = start + entanglers


@compiled
def _expand(beam: Pool, waiting: Pool, done: Pool, lattice: Sites, blocks: Blocks, block: int, pairs: Array) -> None:
    """Put each state's successors in `done` if they have run the block, and otherwise in `waiting`."""
    _, site_of = _offsets(lattice)
    slots = blocks.slots[block]
    for parent in range(beam.size[0]):
        at = beam.states[parent, site_of:]
        spread, missing, placed = _spread(lattice.distances, at, slots), -1, 0
        for i in range(3):
            if slots[i] >= 0 and at[slots[i]] < 0:
                missing = i
            elif slots[i] >= 0:
                placed += 1
        if spread:
            _approach(beam, parent, waiting, lattice, slots, spread, blocks.owed[block])
        if missing < 0 and not spread and done.size[0] + len(_ORDERS) <= len(done.costs):
            _run(beam, parent, done, lattice, blocks, block)
        elif missing >= 0 and spread <= 1:
            slot, measured, near = slots[missing], blocks.measured[block, missing], lattice.centre
            for partner in slots:
                if partner >= 0 and at[partner] >= 0:
                    _appear(beam, parent, waiting, lattice, slot, at[partner], measured)
            if not placed:
                for a, b in pairs[::-1]:
                    for ours, theirs in ((a, b), (b, a)):
                        if b >= 0 and at[theirs] >= 0 and (ours == slots[0] or ours == slots[1] or ours == slots[2]):
                            near = at[theirs]
                _appear(beam, parent, waiting, lattice, slot, near, measured)


@compiled
def search(lattice: Sites, blocks: Blocks, slot_count: int, breadth: int) -> Array:
    """The events of the best routing found, in the circuit's own order. There are none if the search fails."""
    sites = len(lattice.weights)
    time_of, site_of = _offsets(lattice)
    row = site_of + slot_count
    beam, waiting, done = _pool(breadth, row), _pool(_FANOUT * breadth, row), _pool(_FANOUT * breadth, row)
    for i in range(row):
        beam.states[0, i] = 0 if time_of <= i < site_of else FREE
    beam.size[0], beam.costs[0], beam.events[0, EARLIER] = 1, 0.0, -1
    log, logged = np.empty((64 * breadth, _COLUMNS), np.int32), 0
    for block in range(len(blocks.slots)):
        pairs, pulls = _meetings(blocks, block, slot_count)
        while beam.size[0]:
            if logged + 2 * breadth > len(log):
                log = np.concatenate((log, log))
            _expand(beam, waiting, done, lattice, blocks, block, pairs)
            _judge(waiting, lattice, blocks.slots[block], pairs, pulls, False)
            logged = _select(waiting, beam, breadth, sites, log, logged)
        _judge(done, lattice, blocks.slots[block], pairs, pulls, True)
        logged = _select(done, beam, breadth, sites, log, logged)
        if not beam.size[0]:
            return log[:0]
    path, count, event = np.empty(logged, np.int64), 0, beam.events[0, EARLIER]
    while event >= 0:
        path[count], count, event = event, count + 1, log[event, EARLIER]
    return log[path[:count]]
