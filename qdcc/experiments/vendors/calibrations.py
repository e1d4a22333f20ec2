"""The device that circuits are compiled and stitched for, when they are about to be sent."""

import re
from typing import Any

from qdcc.compiler.devices.device import Device
from qdcc.compiler.devices.ibm import IbmDevice, ibm_device, is_ibm_name
from qdcc.compiler.devices.qiskit_backends import is_qiskit_backend
from qdcc.compiler.devices.registry import device_for
from qdcc.compiler.options import Target
from qdcc.experiments.vendors.ibm_instances import backend_in
from qdcc.experiments.vendors.registry import Account
from qdcc.support.diagnostics import Message, QdccError, UsageError

NO_CALIBRATION = Message(
    "today's calibration of {device} could not be fetched: {cause}",
    help="save an account with `QiskitRuntimeService.save_account(...)`, or rehearse on a snapshot with `--local`",
)

_MACHINE = re.compile(r"(?i)((?:H2|Helios)(?:-\d)?)(?:E|LE|SC)?(?:-[a-z]+)?")
"""Quantinuum's name for a machine, with the ending of one of its emulators or of its checker."""


def device_name(target: Target | None, device: Any, account: Account) -> str:
    """One name for all spellings of a device, found without asking its vendor. A snapshot's is not the live one's."""
    if not _is_ibms(target, device):
        return _known_device(target, device).name
    prefix = "fake_" if _is_snapshot(device, account) else "ibm_"
    return prefix + re.sub("^(ibm|fake)_", "", (device or ibm_device().name).lower())


def device_today(target: Target | None, device: Any, account: Account, fractional: bool = False) -> Device:
    """IBM's devices change from day to day, so the live one is asked for unless this is a rehearsal.

    `fractional` asks for its `rzz` gates too.
    """
    if not _is_ibms(target, device):
        return _known_device(target, device)
    if _is_snapshot(device, account):
        return ibm_device(device) if device else ibm_device()
    from qiskit_ibm_runtime import QiskitRuntimeService

    name = device_name(target, device, account)
    try:
        return IbmDevice.of(backend_in(QiskitRuntimeService(), name, account.instance, fractional))
    except (QdccError, UsageError):
        raise
    except Exception as error:  # of any class, as in `Vendor.reporting`
        raise NO_CALIBRATION.error(device=name, cause=f"{type(error).__name__}: {error}") from error


def changes_daily(target: Target | None, device: Any, account: Account) -> bool:
    """Whether `device_today` may give another calibration at the next call."""
    if _is_ibms(target, device):
        return not _is_snapshot(device, account)
    return is_qiskit_backend(device)


def _is_snapshot(device: str | None, account: Account) -> bool:
    return account.local or (device or "").lower().startswith("fake_")


def _is_ibms(target: Target | None, device: Any) -> bool:
    """Whether `device` is the name of one of IBM's, or None for the usual one. A new one has no snapshot yet."""
    if isinstance(device, str) and target is None:
        return is_ibm_name(device) or device.lower().startswith("ibm_")
    return target == "ibm" and isinstance(device, str | None)


def _known_device(target: Target | None, device: Any) -> Device:
    if isinstance(device, str) and (machine := _MACHINE.fullmatch(device)):
        device = machine[1]
    elif target is None and is_qiskit_backend(device):
        target = "ibm"
    if (found := device_for(target, device)) is None:
        raise UsageError("the target `logical` has no device to send circuits to")
    return found
