"""IBM's superconducting devices."""

from functools import cache

from qdcc.compiler.devices.calibration import of_snapshot, snapshot_name, snapshots
from qdcc.compiler.devices.lattice import Lattice
from qdcc.support.diagnostics import UsageError, did_you_mean


@cache
def ibm_device(name: str = "fez") -> Lattice:
    """A device from the offline snapshot that qiskit-ibm-runtime ships."""
    folders, wanted = snapshots(), snapshot_name(name)
    if wanted not in folders:
        hint = did_you_mean(wanted, folders) or "try fez, kingston, boston, pittsburgh, miami or berlin"
        raise UsageError(f"there is no snapshot of an IBM device `{name}`; {hint}")
    return Lattice(of_snapshot(folders[wanted]))
