"""The stitcher for a folder's circuits, on the device as it is today."""

from collections.abc import Sequence
from typing import cast

from qdcc.compiler.options import Target
from qdcc.experiments.records.circuits import compiled_circuit
from qdcc.experiments.records.folder import Entry, Folder
from qdcc.experiments.stitching.stitcher import Stitcher
from qdcc.experiments.vendors.calibrations import device_today
from qdcc.experiments.vendors.requests import Request


def stitcher_for(folder: Folder, entries: Sequence[Entry], request: Request, stitch: bool) -> Stitcher:
    fractional = any(b"rzz" in folder.content(entry) for entry in entries)
    device = device_today(cast(Target, folder.target), request.device or folder.device, request.account, fractional)
    return Stitcher([compiled_circuit(folder, entry, device) for entry in entries], stitch)
