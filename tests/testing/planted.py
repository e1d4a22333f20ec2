"""Passes with one planted bug each, and the right passes that they come from."""

from functools import partial
from math import pi

from qdcc.ir.diagram import Op
from qdcc.ir.gates import Gate
from qdcc.ir.readout import Readout


def is_inverse(earlier, later):
    return earlier.word is later.word and earlier.wires == later.wires and earlier.inverse != later.inverse


def shares_a_wire(step, later):
    return bool(set(step.wires) & set(later.wires))


def cancel(diagram, undoes=is_inverse, is_in_the_way=shares_a_wire):
    kept = []
    for step in diagram.steps:
        place = next((place for place in reversed(range(len(kept))) if is_in_the_way(kept[place], step)), None)
        if place is not None and kept[place].op is step.op is Op.APPLY and undoes(kept[place], step):
            del kept[place]
        else:
            kept.append(step)
    return diagram.with_steps(kept)


def merge_rotations(circuit, names=("rx", "ry", "rz"), total=lambda first, second: first + second):
    gates, latest = [], {}
    for gate in circuit.flattened().gates:
        place = latest.get(gate.qubits[0])
        if gate.name in names and place is not None and gates[place]._replace(angles=gate.angles) == gate:
            gates[place] = gate._replace(angles=(total(gates[place].angles[0], gate.angles[0]),))
        else:
            latest |= dict.fromkeys(gate.qubits, len(gates))
            gates.append(gate)
    return circuit.with_gates(gates) if len(gates) < len(circuit.flattened().gates) else circuit


def on_exchanged_wires(earlier, later):
    return set(earlier.wires) == set(later.wires) and is_inverse(earlier._replace(wires=later.wires), later)


def whatever_the_inverse(earlier, later):
    return earlier.word is later.word and earlier.wires == later.wires and not later.word.ancillas


def twice_with_ancillas(earlier, later):
    return is_inverse(earlier, later) or (earlier == later and later.word.ancillas > 0)


def drop_ancillas(diagram):
    return diagram.with_steps(step for step in diagram.steps if not (step.word and step.word.ancillas))


def forget_inverse_of_wide_nouns(diagram):
    return diagram.with_steps(
        step._replace(inverse=False) if diagram.wires[step.wires[0]].qubits == 2 else step for step in diagram.steps
    )


def reverse_the_outcome(diagram):
    if diagram.readout is not Readout.OUTCOME:
        return cancel(diagram)
    return diagram.with_steps(
        step._replace(wires=step.wires[::-1]) if step.op is Op.MEASURE else step for step in diagram.steps
    )


def drop_the_last_swap(diagram):
    if diagram.readout is not Readout.SWAP:
        return cancel(diagram)
    return diagram.with_steps(diagram.steps[:-2] + diagram.steps[-1:])


def drop_small_angles(circuit):
    gates = circuit.flattened().gates
    return circuit.with_gates(gate for gate in gates if not (gate.angles and abs(gate.angles[0]) < 0.005))


def wrap_controlled_angles(circuit):
    """A controlled rotation has a period of 4π."""
    return circuit.with_gates(
        gate._replace(angles=(gate.angles[0] % (2 * pi),)) if gate.name == "crz" else gate
        for gate in circuit.flattened().gates
    )


def drop_conditions(circuit):
    return circuit.with_gates(gate for gate in circuit.gates if gate.bit is None or gate.name == "measure")


def toffoli_as_cnot(circuit):
    gates = circuit.flattened().gates
    return circuit.with_gates(Gate("cx", gate.qubits[1:]) if gate.name == "ccx" else gate for gate in gates)


WRONG = {
    "exchanged wires": (partial(cancel, undoes=on_exchanged_wires), "light-cone"),
    "across a box on the second wire": (
        partial(cancel, is_in_the_way=lambda step, later: later.wires[0] in step.wires),
        "light-cone",
    ),
    "across any box": (partial(cancel, is_in_the_way=lambda step, later: step.word is later.word), "lower"),
    "inverse ignored": (partial(cancel, undoes=whatever_the_inverse), "lower"),
    "ancillas twice": (partial(cancel, undoes=twice_with_ancillas), "lower"),
    "ancillas dropped": (drop_ancillas, "light-cone"),
    "two-qubit nouns": (forget_inverse_of_wide_nouns, "light-cone"),
    "discourses": (reverse_the_outcome, "lower"),
    "swap test": (drop_the_last_swap, "lower"),
    "sign of an angle": (partial(merge_rotations, total=lambda first, second: first - second), "expand"),
    "small angles": (drop_small_angles, "expand"),
    "period": (wrap_controlled_angles, "gate-cone"),
    "toffoli": (toffoli_as_cnot, "expand"),
    "conditions": (drop_conditions, "feed-forward"),
}
