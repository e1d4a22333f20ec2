"""What can go wrong in reading an OpenQASM circuit."""

from qdcc.support.diagnostics import Message

NOT_QASM = Message("cannot read `{path}` as OpenQASM: {cause}")
INCLUDE = Message(
    "a circuit may include only `qelib1.inc`, `stdgates.inc` or `hqslib1.inc`",
    help="paste the other file's gate definitions in its place",
)
TOO_LARGE = Message("`{path}` has more than {limit:,} {things}", help="{limit.raising}")
NOT_UNITARY = Message(
    "`{path}` has {thing}",
    note="a circuit may have gates with numeric angles, measurements, resets, and gates that depend on measured bits",
)
NO_VALUE = Message(
    "`{path}` gives no value to its input `{name}`",
    help="declare it with `const` and a value; for a circuit from `qdcc compile`, leave out `--symbolic`",
)
