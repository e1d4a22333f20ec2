"""Finding the device that a user names or gives."""

from typing import Any

from qdcc.compiler.devices.device import Device
from qdcc.compiler.devices.ibm import ibm_device
from qdcc.compiler.devices.lattice import Lattice
from qdcc.compiler.devices.quantinuum import quantinuum_device
from qdcc.compiler.options import Target
from qdcc.support.diagnostics import UsageError


def device_for(target: Target | None, device: Any = None) -> Device | None:
    """`device` is a name, None for the target's default, or for `ibm` a Qiskit backend."""
    if isinstance(device, Device) and target != "logical":
        return device
    target = target or ("quantinuum" if device is None or isinstance(device, str) else "ibm")
    if target == "ibm":
        return ibm_device() if device is None else ibm_device(device) if isinstance(device, str) else Lattice.of(device)
    if target == "quantinuum":
        return quantinuum_device() if device is None else quantinuum_device(str(device))
    if device is not None:
        raise UsageError("the target `logical` has no devices")
    return None
