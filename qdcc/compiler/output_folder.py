"""Writing circuits and their manifest into a folder, without losing what the folder held."""

import json
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from qdcc.support.diagnostics import Message, QdccError
from qdcc.support.files import UNREADABLE, json_bytes, read_json, unwritable, write_files

MANIFEST = "manifest.json"
_JOBS = "jobs.json"
_LOCK = "manifest.json.lock"

FOREIGN_MANIFEST = Message("`{path}` is not a qdcc manifest, so it is left alone", help="choose another output folder")
IN_USE = Message(
    "another qdcc is submitting or collecting in `{folder}`", help="wait for it, or choose another output folder"
)

Manifest = Mapping[str, Any]
File = tuple[Path, bytes]


def write_folder(folder: Path, circuits: Iterable[File], manifest: Manifest) -> Manifest:
    """Write the circuits and then the manifest, and return the manifest as it was written.

    A job's counts can be scored only with the manifest that it was sent under. If the new one would not serve, the old
    one is first copied to a subfolder with its circuits and the record of jobs, and the key `earlier` names that.
    """
    from qdcc.support.locks import locked

    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise unwritable(folder, error) from None
    with locked(folder / _LOCK), locked(folder / f"{_JOBS}.lock", IN_USE.error(folder=folder)):
        copies: list[File] = []
        if (old := _manifest_in(folder)) and _strands_jobs(folder, old, manifest):
            subfolder = next(path for n in count(1) if not (path := folder / f"earlier-{n}").exists())
            names = [*(entry["file"] for entry in old["circuits"]), _JOBS, MANIFEST]
            copies = [(subfolder / name, _read(folder / name)) for name in names if (folder / name).is_file()]
            manifest = {**manifest, "earlier": subfolder.name}
        write_files([*copies, *circuits, (folder / MANIFEST, json_bytes(manifest))])
    return manifest


def _manifest_in(folder: Path) -> Manifest | None:
    """The manifest that qdcc left in the folder, if any. Anyone else's is an error."""
    path = folder / MANIFEST
    if not path.is_file():
        return None
    try:
        document: Manifest = read_json(path)
        files = [entry["file"] for entries in _by_task(document).values() for entry in entries]
        if "qdcc_manifest" in document and all(Path(file).name == file for file in files):
            return document
    except (QdccError, KeyError, TypeError):
        pass
    raise FOREIGN_MANIFEST.error(path=path)


def _strands_jobs(folder: Path, old: Manifest, new: Manifest) -> bool:
    """Whether a job is on record for a task that `new` changes or lacks. The record names circuits by their sha256."""
    if not (folder / _JOBS).is_file():
        return False
    new = json.loads(json_bytes(new))  # as `old` was read, with lists in place of tuples
    record, new_tasks = _read(folder / _JOBS).decode(errors="replace"), _by_task(new)
    return any(
        any(entry["sha256"] in record for entry in entries)
        for task, entries in _by_task(old).items()
        if entries != new_tasks.get(task) or old.get("scoring", {}).get(task) != new.get("scoring", {}).get(task)
    )


def _by_task(manifest: Manifest) -> dict[str, list[dict[str, str]]]:
    """What identifies each circuit of each task."""
    tasks: dict[str, list[dict[str, str]]] = {}
    for entry in manifest["circuits"]:
        tasks.setdefault(entry["task"], []).append({key: entry[key] for key in ("label", "file", "sha256")})
    return tasks


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UNREADABLE.error(path=path, cause=str(error.strerror).lower()) from None
