"""File names for tasks and labels, which may be any text."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

_PLAIN = re.compile(r"[A-Za-z0-9_]{1,60}")


def file_stems(scores: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """`TASK-LABEL` for each (task, label), safe and distinct on any file system.

    A name that is not plain ASCII, or that differs from another only in case, is simplified and followed by a hash.
    """
    stems = {score: "-".join(re.sub("[^A-Za-z0-9_]", "_", part)[:60] or "_" for part in score) for score in scores}
    uses = Counter(stem.lower() for stem in stems.values())
    for score, stem in stems.items():
        if uses[stem.lower()] > 1 or not all(map(_PLAIN.fullmatch, score)):
            stems[score] += "-" + sha256(ascii(score).encode()).hexdigest()[:12]
    return stems
