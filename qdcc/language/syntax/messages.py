"""What can go wrong in reading source. Each message has a golden test in tests/errors."""

from qdcc.support.diagnostics import Message

UNEXPECTED = Message("expected {expected}, but found {found}")
UNFINISHED = Message("expected {expected} after this")
BAD_NAME = Message(
    "`{character}` (U+{code:04X}) cannot stand here",
    help="a name is a Unicode identifier, or any text in double quotes",
)
OPEN_QUOTE = Message('this quoted name has no closing `"` on its line')
UNCLOSED = Message("this `{bracket}` is never closed")
TOO_MANY_ERRORS = Message("more than {limit} syntax errors, so the rest of this file was not read")
UNKNOWN_LIBRARY = Message("the standard library has no `{name}`", help="it has {known}")
NOT_SOURCE = Message(
    "`use` reads only files that end in `.qdc`",
    help='write `use "path/to/file.qdc"`, or `use std.NAME` for the standard library',
)
LONG_TYPE = Message("this type has more than {limit} atoms and connectives", help="{limit.raising}")
NO_SEQUENT = Message("the sequent is empty", help="write types, an arrow and a type: `n, n\\s -> s`")
