"""Turning the beam search's events into gates."""

from collections import defaultdict
from collections.abc import Sequence

from qdcc.compiler.passes.boundaries import Use
from qdcc.compiler.routing.beam import BLOCK, RESET, STEP, SWAP
from qdcc.compiler.synthesis.channel import Channel
from qdcc.compiler.synthesis.closed_forms import closed_form
from qdcc.compiler.synthesis.fits import Layout
from qdcc.compiler.synthesis.lines import ORDERS, OUTPUTS, line_fits
from qdcc.ir.gates import Entangler, Gate, placed

_CNOT = (Gate("h", (1,)), Gate("cz", (0, 1)), Gate("h", (1,)))
_STEP = (*_CNOT, *placed(_CNOT, (1, 0)))  # from qubit 0 onto a zero
_MOVES = {STEP: _STEP, SWAP: (*_STEP, *_CNOT)}


def replay(
    events: list[list[int]], uses: Sequence[Use], steps: Sequence[Use], entangler: Entangler
) -> list[Gate] | None:
    """Gates on sites, or None if a fit fails. `steps` are the uses that the search saw."""
    # A one-qubit block goes just before its qubit's next step, or else just after its last.
    pending: defaultdict[int, list[Gate]] = defaultdict(list)
    before: dict[int, list[Gate]] = {step.place: [] for step in steps}
    for place, gate, _ in uses:
        if place in before:
            before[place] = [single for q in gate.qubits for single in pending.pop(q, ())]
        if place not in before or gate.name == "measure":
            pending[gate.qubits[0]].append(gate)
    last = {q: step.place for step in steps for q in step.gate.qubits}

    gates: list[Gate] = []
    unread: dict[int, Gate] = {}  # a measurement waits on its site until the end, or until a reset
    remaining = iter(steps)
    for kind, a, b, c, choice in events:
        if kind == RESET:
            if a in unread:
                gates.append(unread.pop(a).on((a,)))
            gates.append(Gate("reset", (a,)))
        elif kind in _MOVES:
            gates += placed(_MOVES[kind], (b, a))
            unread |= {to: unread.pop(site) for site, to in ((a, b), (b, a)) if site in unread}
        elif kind == BLOCK:
            place, gate, channel = next(remaining)
            width, row = len(gate.qubits), (a, b, c)
            layout = Layout(ORDERS[choice % len(ORDERS)][:width], OUTPUTS[choice // len(ORDERS)][:width])
            if (piece := _piece(channel, layout, entangler)) is None:
                return None
            gates += placed(before[place], {q: row[i] for q, i in zip(gate.qubits, layout.inputs, strict=True)})
            gates += placed(piece, row)
            for q, i in zip(gate.qubits, layout.outputs, strict=True):
                for single in pending[q] if last[q] == place else ():
                    if single.name == "measure":
                        unread[row[i]] = single
                    else:
                        gates.append(single.on((row[i],)))
    return gates + sorted((gate.on((site,)) for site, gate in unread.items()), key=lambda gate: gate.bit or 0)


def _piece(channel: Channel | None, layout: Layout, entangler: Entangler) -> list[Gate] | None:
    if channel is None:
        return []
    if channel.body.width == 2:
        return placed(closed_form(channel, entangler, layout.inputs != layout.outputs).gates, layout.inputs)
    return line_fits(channel, entangler).gates(layout)
