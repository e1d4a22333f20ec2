"""Hypothesis strategies for whole programs, well formed by construction, with weights and exact scores."""

import random
from dataclasses import dataclass, replace
from math import pi

from hypothesis import assume
from hypothesis import strategies as st

from qdcc.testing.reference.ansatzes import CLIFFORDS, OTHERS, Standard
from qdcc.testing.reference.discourses import Discourse, Phrase, amplitudes, source
from qdcc.testing.reference.gates import ANSATZES
from qdcc.testing.reference.meaning import evaluate
from qdcc.testing.reference.program import (
    Box,
    Call,
    Closest,
    Frame,
    Noun,
    Program,
    Question,
    Scalar,
    Similarity,
    Text,
    declarations,
)
from qdcc.testing.reference.sandwich import write_out

MAX_QUBITS = 8
# The most statements, once written out, of a text that another calls: nesting would multiply them.
MAX_CALLED_SIZE = 8

NOUNS = ("Ann", "Ben", "Cy", "Renée", "ice cream", "noun", "box", "cup", "pi", "नदी", "no. #1", "q")
BOXES = ("sees", "helps", "gives", "looks at", "in", "text", "model", "h", "swap", "test", "cup")
FRAMES = ("slowly", "and", "not", "sees", "frame", "if", "as if")
TEXTS = ("tale", "sequel", "question", "about", "among", "part two", "Ann", "use")
TASKS = ("ask", "check", "scalar", "to", "of", "tale", "who won?")
LABELS = ("yes", "no", "expects", "Ann", "value", "don't know", "0")
PARAMETERS = ("one", "other", "the third")
TWINS = ("twin", "far end")
# The steps of a scalar: "(" is a cap, "-" a few statements, and ")" a test, cup or discard.
SCALAR_PLANS = ("-)", "(-)", "(-))", "-)-)", "-(-))", "((-)))", "(-)-)", "-)))", "()", "-")
SPECIAL_ANGLES = (0.0, 0.0, pi / 2, pi, -pi / 2, -pi, 3 * pi / 2, 2 * pi, 4 * pi)
_GENERIC_ANSATZES = (Standard("sim4", 2), Standard("sim14", 1), Standard("iqp", 2), Standard("strongly_entangling", 1))
_LEAST_CHANCE = 1e-4  # a discourse that passes less often than this magnifies rounding


@dataclass(repr=False)
class Example:
    source: str
    weights: dict
    scores: dict
    program: Program | Discourse

    def __repr__(self):
        return f"Example(\n{self.source}\nweights={self.weights}\nscores={self.scores})"

    def _repr_pretty_(self, printer, cycle):
        printer.text(repr(self))


class _Angles:
    """Makes up each word's angles when it is first asked for them."""

    def __init__(self, draw, degenerate=False):
        # Hypothesis's own floats are mostly round numbers, which would hide mistakes in phases and signs.
        self.seed = draw(st.integers(0, 2**16))
        self.degenerate = degenerate
        self.words = {}

    def __call__(self, key, count):
        if count and key not in self.words:
            rng = random.Random(f"{self.seed} {key}")
            self.words[key] = [
                rng.choice(SPECIAL_ANGLES) if self.degenerate else round(rng.uniform(-2 * pi, 2 * pi), 6)
                for _ in range(count)
            ]
        return self.words.get(key, ())


def _example(program, lines, angles):
    scores = evaluate(program, angles)
    return Example("\n".join(lines) + "\n", {"qdcc_weights": 1, "words": angles.words}, scores, program)


@st.composite
def examples(draw, degenerate=False):
    """A program with its weights and scores. Degenerate ones have special angles and Clifford words."""
    program = _Builder(draw, degenerate).build()
    lines = declarations(program)
    if draw(st.booleans()):
        lines.reverse()
    return _example(program, lines, _Angles(draw, degenerate))


@st.composite
def stories(draw, qubits=1, least_nouns=3, least_verbs=5):
    """One longer story of verbs on two nouns, some undone at once, and a question about a few of its nouns."""
    nouns = NOUNS[: draw(st.integers(least_nouns, max(least_nouns, 6 // qubits)))]
    ansatz = draw(st.sampled_from(_GENERIC_ANSATZES))
    program = Program(ansatz, qubits, dict.fromkeys(nouns, Noun()))
    program.boxes = {("sees", 2): Box(), ("helps", 2): Box(), ("is", 1): Box()}
    body = []
    for _ in range(draw(st.integers(least_verbs, 12)) // qubits):
        call = Call(draw(st.sampled_from(["sees", "helps"])), tuple(draw(st.permutations(nouns))[:2]))
        body.append(call)
        if draw(st.integers(0, 5)) == 5:
            body += [call, replace(call, inverse=True)]
    asked = body[-1].arguments[: draw(st.integers(1, 2))]
    if draw(st.integers(0, 3)) < 3:  # an ending that the question cannot see
        body.append(Call("is", (next(noun for noun in nouns if noun not in asked),)))
    program.texts["tale"] = Text(tuple(body))
    program.tasks["ask"] = Question("tale", {"yes": tuple(Call("is", (noun,)) for noun in asked)})
    return _example(program, declarations(program), _Angles(draw))


@st.composite
def discourses(draw):
    """A discourse of typed words, with adjectives, coordination and pronouns. Its labels are its outcomes."""
    qubits = draw(st.sampled_from([{"n": 1, "s": 1}, {"n": 1, "s": 1}, {"n": 1, "s": 2}, {"n": 2, "s": 1}]))
    is_wide = 2 in qubits.values()
    named = []

    def noun_phrase(is_whole):
        kinds = ["noun"] if not is_whole else ["noun", "adjective", "the", "and"]
        if is_whole and named:
            kinds += ["pronoun", "pronoun"]
        match draw(st.sampled_from(kinds)):
            case "noun":
                named.append(draw(st.sampled_from(["Ann", "Ben"])))
                return Phrase("noun", named[-1])
            case "pronoun":
                return Phrase("pronoun", draw(st.sampled_from(named)))
            case "and":
                return Phrase("and", "and", (noun_phrase(False), noun_phrase(False)))
            case kind:
                return Phrase(kind, "the" if kind == "the" else "tall", (noun_phrase(False),))

    def sentence():
        if qubits["n"] == 1 and draw(st.booleans()):
            return Phrase("transitive", "sees", (noun_phrase(True), noun_phrase(not is_wide)))
        return Phrase("intransitive", draw(st.sampled_from(["hums", "naps"])), (noun_phrase(True),))

    sentences = tuple(sentence() for _ in range(draw(st.integers(1, 2))))
    ansatz, join = draw(st.sampled_from(_GENERIC_ANSATZES)), draw(st.sampled_from(["spider", "box"]))
    discourse, angles = Discourse(sentences, ansatz, qubits, join), _Angles(draw)
    chances = abs(amplitudes(discourse, angles)) ** 2
    assume(chances.sum() > _LEAST_CHANCE)
    scores = {f"{outcome:0{qubits['s']}b}": float(chance / chances.sum()) for outcome, chance in enumerate(chances)}
    return Example(source(discourse), {"qdcc_weights": 1, "words": angles.words}, {"told": scores}, discourse)


@dataclass(frozen=True)
class _Scope:
    """What a statement may use at some place."""

    names: tuple
    ancillas: int
    depth: int = 0
    closed: frozenset = frozenset()


def _walk(calls):
    for call in calls:
        yield call
        for hole in call.holes:
            yield from _walk(hole)


class _Builder:
    def __init__(self, draw, degenerate):
        self.draw = draw
        self.degenerate = degenerate
        self.program = Program()
        self.plain_texts = []

    def number(self, low, high):
        return self.draw(st.integers(low, high))

    def pick(self, options):
        return options[self.number(0, len(options) - 1)]

    def one_in(self, n):
        return self.number(1, n) == n

    def distinct(self, options, count):
        left = list(options)
        return tuple(left.pop(self.number(0, len(left) - 1)) for _ in range(count))

    def build(self):
        program = self.program
        program.qubits = self.pick((1, 1, 2))
        program.ansatz = self.ansatz()
        self.declare_nouns(self.pick((2, 3, 4, 5, 1) if program.qubits == 1 else (2, 3, 1)))
        room = MAX_QUBITS // program.qubits - len(program.nouns)
        self.twins = TWINS[: self.number(0, min(2, room))]
        spare = MAX_QUBITS - program.qubits * (len(program.nouns) + len(self.twins))
        scope = _Scope(tuple(program.nouns), min(spare, 3))
        self.declare_boxes()
        for name in self.distinct(FRAMES, self.number(1, 2)):
            program.frames[name] = Frame(self.pick((1, 1, 2, 3)), self.own_ansatz())
        self.declare_texts(scope)
        for name in self.distinct(TASKS, self.number(1, 3)):
            program.tasks[name] = self.pick((self.question, self.scalar, self.similarity, self.closest))(scope)
        return program

    def ansatz(self):
        if self.degenerate and self.one_in(2):
            return self.pick(CLIFFORDS)
        if self.one_in(4):
            return self.pick(OTHERS * 3 + CLIFFORDS[-2:])
        return Standard(self.pick(list(ANSATZES)), self.pick((1, 1, 1, 2, 2, None)))

    def own_ansatz(self):
        return self.ansatz() if self.one_in(2 if self.degenerate else 4) else None

    def declare_nouns(self, count):
        originals = []
        for name in self.distinct(NOUNS, count):
            if originals and self.one_in(4):
                self.program.nouns[name] = Noun(alias_of=self.pick(originals))
            else:
                self.program.nouns[name] = Noun(self.own_ansatz())
                originals.append(name)

    def declare_boxes(self):
        first, *others = self.distinct(BOXES, self.number(2, 4))
        # A pure box of width 1 fits anywhere, so there is always a statement to draw.
        self.program.boxes[first, 1] = self.program.boxes[first, 2] = Box(self.own_ansatz())
        for name in others:
            box = Box(self.own_ansatz(), self.pick((0, 1, 0, 1, 2)))
            for width in self.pick(((2,), (1,), (3,), (1, 2), (2, 3), (1, 3))):
                self.program.boxes[name, width] = box

    def declare_texts(self, scope):
        with_parameters = self.number(0, 2)
        names = self.distinct(TEXTS, with_parameters + self.number(1, 3))
        for name in names[:with_parameters]:
            # A parameter may have a noun's name, which it then hides in this text alone.
            parameters = self.distinct(PARAMETERS + scope.names[:1], self.number(1, 2))
            visible = parameters + scope.names[:1] if self.one_in(3) else parameters
            body = self.block(replace(scope, names=tuple(dict.fromkeys(visible))), 1, 2)
            self.program.texts[name] = Text(body, parameters)
            self.plain_texts.append(name)
        for name in names[with_parameters:]:
            # The first is pure, so that there is always a text to compare a mixed one with.
            inner = replace(scope, ancillas=0) if name == names[with_parameters] else scope
            self.program.texts[name] = Text(self.block(inner, 0 if self.one_in(12) else 1, 4))
            self.plain_texts.append(name)

    def reached(self, body):
        return list(_walk(write_out(self.program, body)))

    def reached_by_text(self, name):
        """Its statements, with numbers in place of its parameters."""
        return self.reached([Call(name, tuple(range(len(self.program.texts[name].parameters))))])

    def named(self, body, parameters=()):
        """Every wire that is named, even as the argument of a parameter that is never used."""
        names = {name for call in _walk(body) for name in call.arguments} - set(parameters)
        for call in _walk(body):
            if text := self.program.texts.get(call.name):
                names |= self.named(text.body, text.parameters)
        return names

    def ancillas(self, calls):
        """An upper bound: a box counts even where all its wires are deleted."""
        boxes = (self.program.boxes.get((call.name, len(call.arguments))) for call in calls if not call.holes)
        return sum(box.ancillas for box in boxes if box)

    def is_predefined(self, name, width):
        return (name, width) not in self.program.boxes

    def block(self, scope, least, most):
        body = ()
        for _ in range(self.number(least, most)):
            left = scope.ancillas - self.ancillas(self.reached(body))
            body += self.statements(replace(scope, ancillas=left))
        return body

    def statements(self, scope):
        """One statement, at times followed by itself or its inverse."""
        kinds = (self.box, self.box, self.frame, self.text, self.box, self.frame, self.text, self.swap)
        call = self.pick(kinds)(scope) or self.box(scope)
        ancillas = self.ancillas(self.reached([call]))
        invertible = not ancillas and (call.name != "swap" or not self.is_predefined("swap", len(call.arguments)))
        if invertible and self.one_in(4):
            call = replace(call, inverse=True)
        echo = self.number(0, 7)
        if echo == 6 and 2 * ancillas <= scope.ancillas:
            return call, call
        if echo == 7 and invertible:
            return call, replace(call, inverse=not call.inverse)
        return (call,)

    def arguments(self, scope, names, count):
        if scope.depth and (count > len(names) or self.one_in(3)):
            return tuple(self.pick(names) for _ in range(count))
        return self.distinct(names, count)

    def box(self, scope):
        fitting = [
            (name, width)
            for (name, width), box in reversed(self.program.boxes.items())
            if box.ancillas <= scope.ancillas and (scope.depth or width <= len(scope.names))
        ]
        name, width = self.pick(fitting)
        return Call(name, self.arguments(scope, scope.names, width))

    def frame(self, scope):
        if scope.depth > 1 and not (scope.depth == 2 and self.one_in(4)):
            return None
        name = self.pick(list(self.program.frames))
        holes = ()
        for _ in range(self.program.frames[name].holes):
            left = scope.ancillas - self.ancillas(self.reached(sum(holes, ())))
            inner = replace(scope, ancillas=left, depth=scope.depth + 1)
            holes += (self.block(inner, 0 if self.one_in(8) else 1, 1 if holes or scope.depth else 2),)
        if self.reached(sum(holes, ())) and not self.one_in(2):
            return Call(name, (), holes)
        width = self.number(1, 3 if scope.depth else min(3, len(scope.names)))
        return Call(name, self.arguments(scope, scope.names, width), holes)

    def text(self, scope):
        fitting = []
        for name in self.plain_texts:
            calls = self.reached_by_text(name)
            nouns = self.named([Call(name)])
            # Passing a noun that the text also names could put one wire twice in a statement.
            names = [wire for wire in scope.names if scope.depth or wire not in nouns]
            count = len(self.program.texts[name].parameters)
            swaps = any(c.name == "swap" and self.is_predefined("swap", len(c.arguments)) for c in calls)
            if (
                len(calls) <= MAX_CALLED_SIZE
                and self.ancillas(calls) <= scope.ancillas
                and not nouns & scope.closed
                and (not swaps if scope.depth else count <= len(names))
            ):
                fitting.append((name, names, count))
        if not fitting:
            return None
        name, names, count = self.pick(fitting)
        return Call(name, self.arguments(scope, names, count))

    def swap(self, scope):
        if scope.depth or len(scope.names) < 2 or not self.is_predefined("swap", 2):
            return None
        return Call("swap", self.distinct(scope.names, 2))

    def stories(self, pure=False):
        """The texts that a task may name, latest first: those are the richest."""
        names = [name for name in reversed(self.plain_texts) if not self.program.texts[name].parameters]
        return [name for name in names if not (pure and self.is_mixed(name))]

    def is_mixed(self, name):
        return self.ancillas(self.reached_by_text(name)) > 0

    def expects(self, labels):
        return self.pick(labels) if self.one_in(3) else None

    def question(self, scope):
        labels = self.distinct(LABELS, self.pick((2, 1, 3)))
        answers = {label: self.block(replace(scope, ancillas=0), 1, 2) for label in labels}
        return Question(self.pick(self.stories()), answers, self.expects(labels))

    def similarity(self, scope):
        return Similarity(*self.distinct([self.pick(self.stories()), self.pick(self.stories(pure=True))], 2))

    def closest(self, scope):
        text = self.pick(self.stories())
        others = self.stories(pure=self.is_mixed(text))
        candidates = self.distinct(others, self.number(1, len(others)))
        return Closest(text, candidates, self.expects(candidates))

    def scalar(self, scope):
        body = ()
        for kind in self.pick(SCALAR_PLANS):
            if kind == "(":
                step = self.cap(scope, body)
                opened = [wire for call in step for wire in call.arguments]
                scope = replace(scope, names=tuple(dict.fromkeys([*opened, *scope.names])))
            elif not scope.names:
                break
            elif kind == "-":
                left = scope.ancillas - self.ancillas(self.reached(body))
                step = self.block(replace(scope, ancillas=left), 1, 3)
            else:
                call, wires = self.closing(scope)
                step = (self.as_text(call, wires) if self.one_in(5) else call,)
                names = tuple(name for name in scope.names if name not in wires)
                scope = replace(scope, names=names, closed=scope.closed | set(wires))
            body += step
        if self.one_in(6):
            body = (self.new_text(Text(body), ()),)
        return Scalar(body)

    def cap(self, scope, before):
        used = self.named(before)
        new = [name for name in (*self.twins, *self.program.nouns) if name not in used]
        return (Call("cap", self.distinct(new, 2)),) if len(new) > 1 else ()

    def closing(self, scope):
        """A statement that closes wires, and those wires."""
        kind = self.pick(("test", "cup", "test for", "cup", "discard"))
        if kind == "cup" and len(scope.names) > 1 and self.is_predefined("cup", 2):
            wires = self.distinct(scope.names, 2)
            return Call("cup", wires), wires
        wire = self.pick(scope.names)
        others = [noun for noun in self.program.nouns if noun != wire]
        if kind == "test" and wire in self.program.nouns and self.is_predefined("test", 1):
            return Call("test", (wire,)), (wire,)
        if kind != "discard" and others and self.is_predefined("test", 2):
            return Call("test", (wire, self.pick(others))), (wire,)
        return Call("discard", (wire,)), (wire,)

    def as_text(self, call, wires):
        """The same statement, reached through a text that takes its wires as parameters."""
        parameters = PARAMETERS[: len(wires)]
        inner = replace(call, arguments=parameters + call.arguments[len(wires) :])
        return self.new_text(Text((inner,), parameters), wires)

    def new_text(self, text, arguments):
        name = f"ending{len(self.program.texts)}"
        self.program.texts[name] = text
        return Call(name, arguments)
