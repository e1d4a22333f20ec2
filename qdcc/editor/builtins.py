"""What an editor says about the names that no file declares."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from qdcc.ir.gates import SIGNATURES

Family = Literal["statement", "gate", "setting", "definition"]


class Builtin(NamedTuple):
    heading: str
    summary: str


def _gate(name: str, angles: int, qubits: int) -> Builtin:
    arguments, notes = [f"q[{index}]" for index in range(qubits)], ["A gate."]
    if angles:
        arguments.insert(0, "angle")
        notes.append("The angle is in radians.")
    if name.startswith("c"):
        notes.append("Controls come first.")
    return Builtin(f"{name}({', '.join(arguments)})", " ".join(notes))


BUILTINS: Mapping[Family, Mapping[str, Builtin]] = {
    "statement": {
        "swap": Builtin("swap(a, b)", "The two wires trade contents."),
        "cap": Builtin("cap(a, b)", "Opens two wires in the Bell state."),
        "cup": Builtin("cup(a, b)", "Tests two wires for the Bell state, and closes them."),
        "test": Builtin(
            "test(a, noun)", "Tests a wire for a noun's starting state, by default its own, and closes it."
        ),
        "discard": Builtin("discard(a)", "Closes a wire without looking."),
    },
    "gate": {
        **{name: _gate(name, *counts) for name, counts in SIGNATURES.items()},
        "len": Builtin("len(q)", "How many qubits these are."),
        "wire": Builtin("wire(i)", "The qubits of the word's wire i."),
    },
    "setting": {
        "ansatz": Builtin("ansatz = sim4(layers = 3)", "The circuit that words are made from."),
        "qubits": Builtin("qubits = 1", "The qubits of each wire, or by type in braces."),
        "ancillas": Builtin("ancillas = 0", "Extra qubits that start at zero and are discarded after each use."),
        "join": Builtin("join = spider", "How a discourse's sentences are joined: spider or box."),
        "sentence_weights": Builtin("sentence_weights = given", "Whether a bag's weights are given or learnt."),
    },
    "definition": {
        "cap": Builtin("= cap", "Nested caps, with no angles."),
        "spider": Builtin("= spider", "The GHZ state on the wires of the result's atom, with no angles."),
        "coordinator": Builtin("= coordinator", "Multiplies its two arguments pointwise, with no angles."),
        "modifier": Builtin("= modifier", "Lets the arguments of what it modifies pass straight through."),
    },
}
