"""Choosing the service that runs a folder's circuits. No other part of submitting tells one vendor from another."""

from dataclasses import dataclass
from typing import Any

from qdcc.compiler.devices.quantinuum import QUANTINUUM_NAMES, quantinuum_device, quantinuum_name
from qdcc.experiments.records.folder import Folder
from qdcc.experiments.records.ledger import Ledger
from qdcc.experiments.vendors.emulators import Emulator, Pecos, Selene
from qdcc.experiments.vendors.helios import NexusHelios
from qdcc.experiments.vendors.nexus import NexusH2
from qdcc.experiments.vendors.quantinuum import is_helios
from qdcc.experiments.vendors.vendor import Vendor
from qdcc.support.diagnostics import Message, UsageError

NO_DEVICE = Message("`{path}` was compiled for no device", help="compile with `--target quantinuum` or `--target ibm`")
NO_SERVICE = Message(
    "`{path}` was compiled for {device}, and qdcc sends jobs only to Quantinuum and IBM",
    help="run its files with that device's own library, and score the result with `qdcc collect --counts FILE`",
)


@dataclass(frozen=True)
class Account:
    """Where and how jobs run, and who pays. `project` and `group` are for Quantinuum, and `instance` is for IBM."""

    local: bool = False
    project: str = "qdcc"
    instance: str | None = None
    group: str | None = None
    mitigate: bool = True
    """Whether to turn on the vendor's own means against noise, such as dynamical decoupling."""


def _emulator_of(machine: str) -> type[Emulator]:
    return Selene if is_helios(machine) else Pecos


_DEFAULT_ACCOUNT = Account()
_REHEARSALS = {_emulator_of(machine).name_for(machine): machine for machine in QUANTINUUM_NAMES}
"""The machine that each local emulator stands for, by the name under which its jobs are recorded."""


def vendor_for(folder: Folder, device: Any, account: Account = _DEFAULT_ACCOUNT) -> Vendor:
    """The service for a folder. `device` is a name, a Qiskit backend, or None for the one that it was compiled for."""
    return _vendor(folder, folder.target, device, account)


def vendor_of_jobs(folder: Folder, recorded: str, device: Any) -> Vendor:
    """The service that has the jobs on record under a name. The folder may since have been compiled for another."""
    target = "ibm" if "_" in recorded else "quantinuum"  # only IBM's names have an underscore
    return _vendor(folder, target, device or recorded, _DEFAULT_ACCOUNT)


def recorded_name(folder: Folder, ledger: Ledger, device: Any) -> str | None:
    """The name under which the jobs of a device, or of a Qiskit backend, are on record."""
    if isinstance(device, str):
        return device if ledger.jobs(device) else _vendors_name(folder.target, device)
    return None if device is None else str(device.name)


def _vendors_name(target: str, name: str) -> str:
    """Jobs are recorded under this name, so that two spellings of one device never pay twice."""
    if target == "quantinuum":
        return next((each for each in _REHEARSALS if each.lower() == name.lower()), quantinuum_name(name))
    return name.lower() if "_" in name else f"ibm_{name.lower()}"


def _vendor(folder: Folder, target: str, device: Any, account: Account) -> Vendor:
    for option, name in (("device", device), ("instance", account.instance), ("group", account.group)):
        if isinstance(name, str) and not name.strip():  # as from a shell variable that was not set
            raise UsageError(f"`{option}` is empty; give a name, or leave the option out for the default")
    if target == "quantinuum":
        return _quantinuum(folder, device or folder.device, account)
    if target == "ibm":
        return _ibm_runtime(folder, device or folder.device, account)
    if target == "logical":
        raise NO_DEVICE.error(path=folder.path)
    raise NO_SERVICE.error(path=folder.path, device=folder.device)


def _quantinuum(folder: Folder, device: Any, account: Account) -> Vendor:
    if account.instance:
        raise UsageError("`instance` is for IBM; at Quantinuum, `group` chooses who pays")
    if not isinstance(device, str):
        raise UsageError("at Quantinuum, `device` must be a name, such as `H2-2E`")
    name = _vendors_name("quantinuum", device)
    if account.local or name in _REHEARSALS:
        machine = _REHEARSALS.get(name) or quantinuum_device(name.removesuffix("E")).name
        return _emulator_of(machine)(folder, machine)
    service = NexusHelios if is_helios(name) else NexusH2
    return service(folder, name, account.project, account.group, account.mitigate)


def _ibm_runtime(folder: Folder, device: Any, account: Account) -> Vendor:
    from qdcc.compiler.devices.ibm import ibm_device
    from qdcc.experiments.vendors.ibm_runtime import IbmRuntime

    if account.group:
        raise UsageError("`group` is for Quantinuum; at IBM, `instance` chooses who pays")
    if isinstance(device, str):
        name = _vendors_name("ibm", device)
        device = ibm_device(device).backend if account.local or name.startswith("fake_") else name
    elif account.local:
        raise UsageError("`local` takes a snapshot's name; a Qiskit backend says by itself where it runs")
    elif account.instance:
        raise UsageError("`instance` goes with a device's name; a Qiskit backend belongs to an instance already")
    return IbmRuntime(folder, device, account.instance, account.mitigate)
