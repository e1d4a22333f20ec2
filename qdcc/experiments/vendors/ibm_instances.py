"""Choosing the IBM instance that pays."""

from collections.abc import Mapping
from typing import Any

from qdcc.support.diagnostics import Message, did_you_mean, listed

NO_INSTANCE = Message("your IBM account has no instance `{name}`", help="it has {known}")
UNCHOSEN = Message("nothing was sent, because {cause}", help="choose the one that pays with `--instance`: {known}")
OVERRULED = Message(
    "nothing was sent, because IBM's library would bill `{billed}` and not `{name}`",
    note="it ignores any other choice when the instance saved with your account is a name that several have",
    help="save the account again with a CRN for its `instance`, or with none",
)

Instance = Mapping[str, Any]
"""An item of `QiskitRuntimeService.instances()`, with the keys `crn`, `name`, `plan` and `pricing_type`."""


def backend_in(service: Any, device: str, name: str | None, fractional: bool) -> Any:
    """Return the device's backend in the named instance, or else in the saved account's, a free one, or the only one.

    Left alone, the library would take the first of several paid instances.
    """
    crn = _named(service, name)["crn"] if name else None
    backend = service.backend(device, instance=crn, use_fractional_gates=fractional)
    if crn and (billed := instance_of(backend, service)["crn"]) != crn:
        raise OVERRULED.error(billed=billed, name=name)
    if name or service.active_account().get("instance") or instance_of(backend, service)["pricing_type"] == "free":
        return backend
    offering = [each["name"] for each in service.instances() if service.backends(device, instance=each["crn"])]
    if len(offering) > 1:
        raise UNCHOSEN.error(cause=f"several of your instances have {device}", known=listed(offering))
    return backend


def instance_of(backend: Any, service: Any) -> Instance:
    """The library bills a job to this attribute of its backend, and has no public way to read it."""
    return _named(service, backend._instance)


def _named(service: Any, name: str) -> Instance:
    instances: list[Instance] = service.instances()
    matches = [each for each in instances if name in (each["name"], each["crn"])]
    if not matches:
        names = [each["name"] for each in instances]
        raise NO_INSTANCE.error(name=name, known=listed(names), hint=did_you_mean(name, names))
    if len(matches) > 1:
        crns = listed(each["crn"] for each in matches)
        raise UNCHOSEN.error(cause=f"several of your instances are called `{name}`", known=crns)
    return matches[0]
