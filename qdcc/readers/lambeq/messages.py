"""What can go wrong in importing from lambeq, and what a user should know afterwards."""

from qdcc.support.diagnostics import Message

NOT_A_DIAGRAM = Message(
    "{place} is not a lambeq diagram: {cause}",
    help="save `diagram.to_json()`, or a list of those, with `json.dump`, before any ansatz is applied",
)
HAS_INPUTS = Message("{place} has inputs, so it has no scores", help="give each of its input wires a state in lambeq")
TOO_DEEP = Message("{place} nests frames more than {limit} deep", help="{limit.raising}")
PICKLE = Message(
    "`{path}` is a pickle or a checkpoint, which qdcc never loads, since loading one can run any code",
    help="load it in Python with lambeq, and export JSON: `{how_to_save}`",
)
SAVE_DIAGRAMS = 'json.dump([diagram.to_json() for diagram in diagrams], open("diagrams.json", "w"))'
SAVE_WEIGHTS = 'json.dump({str(s): float(w) for s, w in zip(model.symbols, model.weights)}, open("symbols.json", "w"))'
SAVE_LABELS = 'json.dump(numpy.asarray(labels).tolist(), open("labels.json", "w"))'
UNCLEAR_FRAME = Message(
    "in {place}, the frame `{name}` does not say which wires its holes use",
    note="both `{one}` and `{other}` fit, and lambeq saves the same JSON for each",
    help="choose one, as in `--hole '{other}'`, or make the diagram with `text2circuit(text, sandwich=True)`",
)
MISFIT_HOLE = Message(
    "in {place}, the frame `{name}` lacks the wires that its hole `{word}` takes",
    help="make the diagram with `text2circuit(text, sandwich=True)`",
)
UNEVEN_FRAME = Message(
    "in {place}, the frame `{name}` or one of its holes does not give back the wires that it takes",
    help="replace the frame with boxes in lambeq",
)
TOO_WIDE = Message("in {place}, `{name}` acts on more than {limit} qubits", help="{limit.raising}")
WIDE_SPIDER = Message("{place} has a spider on `{atom}`, and lambeq defines spiders only on one qubit")
MIXED_DAGGER = Message(
    "in {place}, `{name}` discards a qubit, so it cannot be daggered or rotated",
    help="convert the diagram as it was before `RemoveCupsRewriter`, or without `--discard`",
)
NO_DISCOURSE = Message("{place} cannot be a discourse: {cause}", help="leave out `--kind discourse`")
BAD_LABELS = Message("{origin} must be a list of {count}, one for each diagram")
BAD_LABEL = Message(
    "the label of {place} is `{label}`, which is none of its {outcomes}",
    help="give an outcome's number, counted from 0, or a one-hot list",
)
NOT_SYMBOLS = Message(
    "{origin} must map each symbol's name to a finite number, but {cause}",
    help="save `{{str(s): float(w) for s, w in zip(model.symbols, model.weights)}}` with `json.dump`",
)
MISSING_SYMBOLS = Message(
    "{origin} has no symbols for {words}",
    note="the first of them would be `{symbol}`",
    help="leave out the diagrams with words that the model never saw, or convert without weights",
)
WRONG_COUNT = Message(
    "`{word}` takes {wanted} under `{ansatz}` on {qubits}, but {origin} has {given} called `{prefix}_…`",
    help="give the `--ansatz`, `--qubits`, `--ancillas` and `--single-qubit-params` that the weights were trained with",
)
SYMBOL_GAP = Message("{origin} lacks the symbol `{symbol}`")

UNUSED_NAME = Message("`--{option}` names `{name}`, which no diagram has", severity="warning")
AS_QUESTIONS = Message(
    "every diagram is written as a question, since {count} cannot be a discourse",
    note="{place}: {cause}",
    help="to keep the others as discourses, convert them apart",
    severity="warning",
)
NOT_NORMALISED = Message(
    "post-selection leaves the scores of {count} adding up to less than 1",
    note="each is the chance of its outcome and of passing; the answers are lambeq's",
    help="divide a question's scores by their sum to get lambeq's, as `Conversion.scores()` does",
    severity="warning",
)
SCALED = Message(
    "lambeq's cups are not normalised, so it gives a larger score to {count} without outputs",
    note="for `{name}` it is {factor:g} times qdcc's",
    help="`Conversion.scores()` gives lambeq's",
    severity="warning",
)
NO_TASK = Message(
    "there is a text but no question for {count}, which would have more than {limit} output qubits",
    help="write your own tasks about it, or {limit.raising}",
    severity="warning",
)
