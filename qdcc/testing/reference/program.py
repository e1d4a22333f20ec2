"""A whole program as data, and its spelling as .qdc source."""

from dataclasses import dataclass, field

from qdcc.testing.reference.ansatzes import Custom, Standard


@dataclass(frozen=True)
class Noun:
    ansatz: Standard | Custom | None = None
    alias_of: str | None = None


@dataclass(frozen=True)
class Box:
    ansatz: Standard | Custom | None = None
    ancillas: int = 0


@dataclass(frozen=True)
class Frame:
    holes: int = 1
    ansatz: Standard | Custom | None = None


@dataclass(frozen=True)
class Text:
    body: tuple
    parameters: tuple = ()


@dataclass(frozen=True)
class Call:
    """A statement. It applies a frame if it has holes, and otherwise a box, a text or a predefined name."""

    name: str
    arguments: tuple = ()
    holes: tuple = ()
    inverse: bool = False


@dataclass(frozen=True)
class Question:
    text: str
    answers: dict
    expects: str | None = None


@dataclass(frozen=True)
class Similarity:
    first: str
    second: str


@dataclass(frozen=True)
class Closest:
    text: str
    candidates: tuple
    expects: str | None = None


@dataclass(frozen=True)
class Scalar:
    body: tuple


@dataclass
class Program:
    """Declarations by name; boxes by `(name, width)`."""

    ansatz: Standard | Custom = field(default_factory=Standard)
    qubits: int = 1
    nouns: dict = field(default_factory=dict)
    boxes: dict = field(default_factory=dict)
    frames: dict = field(default_factory=dict)
    texts: dict = field(default_factory=dict)
    tasks: dict = field(default_factory=dict)


def source(program):
    return "\n".join(declarations(program)) + "\n"


def declarations(program):
    """The source of each declaration. They mean the same in any order."""
    words = [program, *program.nouns.values(), *program.boxes.values(), *program.frames.values()]
    customs = dict.fromkeys(word.ansatz for word in words if isinstance(word.ansatz, Custom))
    lines = [custom.source() for custom in customs]
    lines.append(f"model {{ ansatz = {program.ansatz.setting()}, qubits = {program.qubits} }}")
    for name, noun in program.nouns.items():
        rest = f" = {spell(noun.alias_of)}" if noun.alias_of else _settings(noun.ansatz)
        lines.append(f"noun {spell(name)}{rest}")
    for (name, width), box in program.boxes.items():
        lines.append(f"box {spell(name)}{_places(width)}{_settings(box.ansatz, box.ancillas)}")
    for name, frame in program.frames.items():
        lines.append(f"frame {spell(name)}{_places(frame.holes)}{_settings(frame.ansatz)}")
    for name, text in program.texts.items():
        lines.append(f"text {spell(name)}{_brackets(text.parameters)} {_block(text.body)}")
    return lines + [_task(spell(name), task) for name, task in program.tasks.items()]


def spell(name):
    return name if name.isidentifier() and "·" not in name else f'"{name}"'


def _names(names):
    return ", ".join(map(spell, names))


def _brackets(names):
    return f"({_names(names)})" if names else ""


def _places(count):
    return _brackets([f"p{i}" for i in range(count)])


def _settings(ansatz, ancillas=0):
    settings = [f"ansatz = {ansatz.setting()}"] if ansatz else []
    settings += [f"ancillas = {ancillas}"] if ancillas else []
    return f" {{ {', '.join(settings)} }}" if settings else ""


def _statement(call):
    head = spell(call.name) + "'" * call.inverse + _brackets(call.arguments)
    return head + "".join(" { " + "; ".join(map(_statement, hole)) + " }" for hole in call.holes)


def _block(body, indent=""):
    return "{\n" + "".join(f"{indent}  {_statement(call)}\n" for call in body) + indent + "}"


def _expects(label):
    return f" expects {spell(label)}" if label else ""


def _task(name, task):
    match task:
        case Question(text, answers, expects):
            blocks = "".join(f"  {spell(label)} {_block(body, '  ')}\n" for label, body in answers.items())
            return f"question {name} about {spell(text)}{_expects(expects)} {{\n{blocks}}}"
        case Similarity(first, second):
            return f"similarity {name} of {_names([first, second])}"
        case Closest(text, candidates, expects):
            return f"closest {name} to {spell(text)} among {_names(candidates)}{_expects(expects)}"
        case Scalar(body):
            return f"scalar {name} {_block(body)}"
