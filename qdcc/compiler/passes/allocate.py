"""Reusing finished qubits by reset."""

from collections import deque
from itertools import accumulate

from qdcc.ir.circuit import Circuit
from qdcc.ir.gates import Gate, placed


def allocate(circuit: Circuit, budget: int = 0) -> Circuit:
    """Run the circuit on `budget` qubits, or on the fewest above that which its order of gates allows.

    The measured bits keep their distribution, since a qubit is reset only after its last gate.
    """
    events = _events(circuit)
    budget = max(budget, _peak(events))
    homes: dict[int, int] = {}
    vacant: deque[int] = deque()
    resets: list[tuple[int, int]] = []
    count = 0
    for place, ends, q in events:
        if ends:
            vacant.append(homes[q])
        elif count < budget:
            homes[q], count = count, count + 1
        else:  # the one that fell vacant first delays the circuit least
            homes[q] = vacant.popleft()
            resets.append((place, homes[q]))
    moved, gates, done = placed(circuit.gates, homes), [], 0
    for place, home in resets:
        gates += moved[done:place]
        gates.append(Gate("reset", (home,)))
        done = place
    return circuit.with_gates(gates + moved[done:], count)


def least_width(circuit: Circuit) -> int:
    """The most qubits that are alive at once."""
    return _peak(_events(circuit))


def _events(circuit: Circuit) -> list[tuple[int, bool, int]]:
    """Each qubit's first and last gate in order, as (the gate's place, whether it is the last, the qubit)."""
    uses = [(q, place) for place, gate in enumerate(circuit.gates) for q in gate.qubits]
    firsts, lasts = dict(reversed(uses)), dict(uses)  # a dictionary keeps the last place that it is given
    return sorted([(firsts[q], False, q) for q in firsts] + [(lasts[q], True, q) for q in lasts])


def _peak(events: list[tuple[int, bool, int]]) -> int:
    return max(accumulate([-1 if ends else 1 for _, ends, _ in events]), default=0)
