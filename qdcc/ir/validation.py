"""The rules of a well-formed diagram or circuit. Every pass may assume them, and must keep them."""

from collections.abc import Iterator, Sequence
from math import isfinite
from typing import NamedTuple

from qdcc.ir.circuit import Circuit
from qdcc.ir.diagram import Diagram, Op, Step
from qdcc.ir.gates import DEVICE_SIGNATURES, SIGNATURES, Affine, Angle, Body, Gate, bodies_in
from qdcc.ir.labels import labels_for
from qdcc.ir.readout import Readout
from qdcc.ir.word import Template, Word
from qdcc.support.diagnostics import Message, UsageError, counted, did_you_mean

ILL_FORMED = Message("the {form} is not well formed: {reason}", note="{place}")

_KNOWN_GATES = SIGNATURES | DEVICE_SIGNATURES | {"measure": (0, 1), "reset": (0, 1)}


class Fault(NamedTuple):
    reason: str
    place: int | None = None
    """The index of the step or gate that breaks a rule, or None if it is the whole that does."""


def validate(form: Diagram | Circuit) -> None:
    """Raise `QdccError` at the first rule that a diagram or circuit breaks, in itself or in its words or bodies."""
    if isinstance(form, Diagram):
        for word in form.words():
            _refuse(template_faults(word.template), "diagram", "gate", f"the word `{word.key}`")
            _refuse(word_faults(word), "diagram", "gate", f"the word `{word.key}`")
        _refuse(diagram_faults(form), "diagram", "step", "the diagram")
    elif isinstance(form, Circuit):
        for body in bodies_in(form.gates):
            _refuse(body_faults(body), "circuit", "gate", f"the body `{body.name}`")
        _refuse(circuit_faults(form), "circuit", "gate", "the circuit")
    else:
        raise UsageError(f"`validate` takes a `Diagram` or a `Circuit`, not a `{type(form).__name__}`")


def _refuse(faults: Iterator[Fault], form: str, part: str, whole: str) -> None:
    for reason, index in faults:
        place = f"in {whole}" if index is None else f"at {part} {index} of {whole}, counting from 0"
        raise ILL_FORMED.error(form=form, reason=reason, place=place)


def diagram_faults(diagram: Diagram) -> Iterator[Fault]:
    """Each wire is opened once and used only while it is open, and each step fits its wires."""
    labels = labels_for(wire.name for wire in diagram.wires)
    for label, wire in zip(labels, diagram.wires, strict=True):
        if wire.qubits < 1:
            yield Fault(f"the wire `{label}` has no qubits")
    opened: set[int] = set()
    closed: set[int] = set()
    for place, step in enumerate(diagram.steps):
        if reason := _misplacement(step.wires, len(labels), "wire") or _misfit(step, diagram):
            yield Fault(reason, place)
            continue
        for index in step.wires:
            if step.opens and index in opened:
                yield Fault(f"the wire `{labels[index]}` is opened twice", place)
            elif not step.opens and index not in opened:
                yield Fault(f"the wire `{labels[index]}` is used before it is opened", place)
            elif index in closed:
                yield Fault(f"the wire `{labels[index]}` is used after it is closed", place)
        opened.update(step.wires)
        if step.observes:
            closed.update(step.wires)
    if diagram.readout is Readout.OUTCOME and not any(step.op is Op.MEASURE for step in diagram.steps):
        yield Fault("its score is an outcome, but it has no `measure`")


def _misfit(step: Step, diagram: Diagram) -> str | None:
    """Why a step does not suit its word or the widths of its wires, if it does not."""
    op, word = step.op, step.word
    widths = [diagram.wires[wire].qubits for wire in step.wires]
    if (word is not None) != op.takes_word:
        return f"`{op.value}` takes no word" if word else f"`{op.value}` needs a word"
    if word:
        # Only the sums must agree, since a discourse has a wire for each qubit.
        if sum(word.wires) != sum(widths):
            return f"`{word.key}` acts on {counted(sum(word.wires), 'qubit')}, but these wires have {sum(widths)}"
        if step.inverse and word.ancillas:
            return f"`{word.key}` has ancillas, and so no inverse"
        return None
    if step.inverse:
        return f"`{op.value}` has no inverse"
    if op is not Op.MEASURE and len(widths) != 2:
        return f"`{op.value}` takes 2 wires, not {len(widths)}"
    is_outcome = op is Op.MEASURE and diagram.readout is Readout.OUTCOME
    if len(set(widths)) > 1 and not is_outcome:
        return f"the wires of this `{op.value}` differ in width"
    return None


def template_faults(template: Template) -> Iterator[Fault]:
    """A template has only the language's gates, which can be inverted and conjugated, and only its own parameters."""
    for place, gate in enumerate(template.gates):
        if reason := _gate_fault(gate):
            yield Fault(reason, place)
        elif gate.name not in SIGNATURES or gate.bit is not None or gate.body:
            yield Fault("a word can have only the gates of the circuit language, with no conditions", place)
        for index in gate.parameters():
            if index >= template.angles:
                yield Fault(f"there is no `p{index}` among {counted(template.angles, 'angle')}", place)


def word_faults(word: Word) -> Iterator[Fault]:
    """The word's gates fit on its wires and ancillas."""
    if min(word.wires, default=1) < 1 or word.ancillas < 0:
        yield Fault("each wire of a word needs a qubit, and its ancillas cannot be negative")
    for place, gate in enumerate(word.template.gates):
        if reason := _misplacement(gate.qubits, word.qubits, "qubit"):
            yield Fault(reason, place)


def body_faults(body: Body) -> Iterator[Fault]:
    """A body is a unitary on its own qubits."""
    if body.width < 1:
        yield Fault("a body needs a qubit")
    for place, gate in enumerate(body.gates):
        if reason := _gate_fault(gate) or _misplacement(gate.qubits, body.width, "qubit"):
            yield Fault(reason, place)
        elif gate.name == "reset" or gate.bit is not None:
            yield Fault("a body is unitary, so it can have no measurement, reset or condition", place)


def circuit_faults(circuit: Circuit) -> Iterator[Fault]:
    """Each gate is on the circuit's qubits, and each condition is on a bit that was measured before."""
    if min(circuit.qubits, circuit.tested, circuit.outcome, circuit.folded) < 0:
        yield Fault("its numbers of qubits, bits and folded blocks cannot be negative")
    measured: set[int] = set()
    for place, gate in enumerate(circuit.gates):
        if reason := _gate_fault(gate) or _misplacement(gate.qubits, circuit.qubits, "qubit"):
            yield Fault(reason, place)
        elif gate.bit is not None and gate.name == "measure":
            measured.add(gate.bit)
        elif gate.bit is not None and gate.bit not in measured:
            yield Fault(f"the condition is on `b{gate.bit}`, which has not been measured", place)


def _gate_fault(gate: Gate) -> str | None:
    """What is wrong with a gate wherever it stands, if anything."""
    if not all(map(_is_sound, gate.angles)):
        return "an angle must be a finite number, or an `Affine` with finite terms in parameters from 0 up"
    if gate.body:
        if gate.name in ("measure", "reset"):
            return f"`{gate.name}` cannot have a body"
        name, width = gate.body.name, gate.body.width
        angles = 0 if gate.name == "block" else len(gate.angles)
    elif gate.name in _KNOWN_GATES:
        name = gate.name
        angles, width = _KNOWN_GATES[name]
    else:
        hint = did_you_mean(gate.name, _KNOWN_GATES)
        return f"the gate `{gate.name}` is unknown, and no body defines it" + (f"; {hint}" if hint else "")
    if len(gate.qubits) != width:
        return f"`{name}` acts on {counted(width, 'qubit')}, not {len(gate.qubits)}"
    if len(gate.angles) != angles:
        return f"`{name}` takes {counted(angles, 'angle')}, not {len(gate.angles)}"
    if gate.name == "measure" and (gate.bit is None or gate.bit < 0):
        return "`measure` needs a bit, from 0 up"
    return None


def _is_sound(angle: Angle) -> bool:
    if not isinstance(angle, Affine):
        return isfinite(angle)
    has_sound_terms = all(index >= 0 and isfinite(factor) for index, factor in angle.terms)
    return bool(angle.terms) and has_sound_terms and isfinite(angle.constant)


def _misplacement(indices: Sequence[int], count: int, thing: str) -> str | None:
    """Why these are not different wires or qubits among so many, if they are not."""
    if not indices:
        return f"this acts on no {thing}"
    for index in indices:
        if not 0 <= index < count:
            return f"there is no {thing} {index} among {counted(count, thing)}"
    if len(set(indices)) < len(indices):
        return f"this names a {thing} twice"
    return None
