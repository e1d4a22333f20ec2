"""Choosing the shots of each program, and how often each circuit stands in it, where circuits run in turn.

A circuit that stands r times in a program of s shots gets r × s shots. So few shots need many slots, and with them many
programs and fees, while many shots round each circuit's number up. The least price is a kind of bin packing, and this
is a heuristic for it. It fills programs with shots that are all wanted, and before each one it prices a last program
that rounds up whatever is left. The cheapest of those endings wins.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from math import ceil, inf
from typing import NamedTuple

import numpy as np

_MOST_TRIALS = 50_000  # of a circuit with a number of shots, in the search for one last program
_DIGITS = 9  # prices that agree to so many places are equal


class Item(NamedTuple):
    """What one slot of a circuit takes."""

    bits: int
    gates: int
    price: float
    """Of one shot."""


class Layout(NamedTuple):
    repeats: Mapping[int, int]
    """The slots of each circuit, by its index."""
    shots: int
    times: int = 1
    """How many programs are like this."""


@dataclass(frozen=True)
class Packer:
    items: Sequence[Item]
    most_bits: int
    most_gates: int
    most_shots: int
    fee: float
    gate_penalty: float = 0.0
    """What each gate of a program counts for. It is not billed, but a long program is slow to write and to load."""

    def layouts(self, wanted: Mapping[int, int]) -> list[Layout]:
        """Programs that give each circuit at least the shots wanted. One that is past the limits stands alone."""
        left = dict(wanted)
        queue = [(-shots, index) for index, shots in left.items()]
        heapify(queue)
        layouts: list[Layout] = []
        least_extra, ending = inf, (0, list[Layout]())
        fees = 0.0
        while left:
            if last := self._last(left):
                layout, waste = last
                if (extra := round(fees + self.fee + waste, _DIGITS)) < least_extra:
                    least_extra, ending = extra, (len(layouts), [layout])
            if fees + self.fee >= least_extra:
                break
            layout = self._fullest(queue, left)
            layouts.append(layout)
            length = sum(self.items[index].gates * slots for index, slots in layout.repeats.items())
            fees += self.fee * layout.times + self.gate_penalty * length
        if not left and fees < least_extra:
            return layouts
        kept, rounded_up = ending
        return layouts[:kept] + rounded_up

    def _fullest(self, queue: list[tuple[int, int]], left: dict[int, int]) -> Layout:
        """The program that does the most wanted work. Its shots are taken off `left`, and off the heap `queue`."""
        grants, seen = self._apportioned(queue, left)
        most_work, best, share = 0.0, 0, 0.0
        for place, (index, slots, shots) in enumerate(grants):
            item = self.items[index]
            share += slots * max(item.bits / self.most_bits, item.gates / self.most_gates)
            if shots * share > most_work * (1 + 10**-_DIGITS):
                most_work, best = shots * share, place
        repeats: dict[int, int] = {}
        for index, slots, _ in grants[: best + 1]:
            repeats[index] = repeats.get(index, 0) + slots
        _, _, shots = grants[best]
        times = min(left[index] // (slots * shots) for index, slots in repeats.items())
        for index in seen:
            left[index] -= repeats.get(index, 0) * shots * times
            if left[index]:
                heappush(queue, (-left[index], index))
            else:
                del left[index]
        return Layout(repeats, shots, times)

    def _apportioned(
        self, queue: list[tuple[int, int]], left: Mapping[int, int]
    ) -> tuple[list[tuple[int, int, int]], list[int]]:
        """Hand out one program's slots by D'Hondt's method: each goes to the circuit that can use it for most shots.

        A grant is a circuit, some more slots, and the most shots at which no slot so far is wasted. The circuits that
        were taken from the queue are returned too.
        """
        grants: list[tuple[int, int, int]] = []
        held: dict[int, int] = {}
        again: list[tuple[int, int]] = []
        bits, gates = self.most_bits, self.most_gates
        while queue or again:
            is_new = not again or bool(queue and queue[0] < again[0])
            negated, index = heappop(queue if is_new else again)
            item, slots_held = self.items[index], held.setdefault(index, 0)
            room = min(bits // item.bits, gates // item.gates)
            if room < 1 and grants:
                break
            slots = max(1, min(room, left[index] // self.most_shots - slots_held))
            grants.append((index, slots, min(-negated, self.most_shots)))
            held[index] += slots
            bits, gates = bits - slots * item.bits, gates - slots * item.gates
            if quotient := left[index] // (held[index] + 1):
                heappush(again, (-quotient, index))
        return grants, list(held)

    def _last(self, left: Mapping[int, int]) -> tuple[Layout, float] | None:
        """The cheapest single program for all that is left, if there is one, and what its waste and length add."""
        if not self._holds_one_of_each(left):
            return None
        wanted = np.array(list(left.values()), dtype=float)
        bits, gates, prices = np.array([self.items[index] for index in left], dtype=float).T
        fewest = max(1, ceil(wanted @ bits / self.most_bits), ceil(wanted @ gates / self.most_gates))
        most = min(self.most_shots, max(left.values()))
        if fewest > most:
            return None
        stop = min(most, fewest + _MOST_TRIALS // len(left))
        trials = np.array([most, *range(stop - 1, fewest - 1, -1)], dtype=float)  # a tie goes to the shorter program
        repeats = np.ceil(wanted / trials[:, None])
        fits = (repeats @ bits <= self.most_bits) & (repeats @ gates <= self.most_gates)
        if not fits.any():
            return None
        extra = (repeats * trials[:, None] - wanted) @ prices + self.gate_penalty * (repeats @ gates)
        waste = np.where(fits, extra, inf).round(_DIGITS)
        best = int(waste.argmin())
        shots = int(trials[best])
        return Layout({index: -(-count // shots) for index, count in left.items()}, shots), float(waste[best])

    def _holds_one_of_each(self, left: Mapping[int, int]) -> bool:
        bits = gates = 0
        for index in left:
            bits, gates = bits + self.items[index].bits, gates + self.items[index].gates
            if bits > self.most_bits or gates > self.most_gates:
                return False
        return True
