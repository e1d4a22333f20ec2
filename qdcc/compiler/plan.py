"""From the options of a compile to its device and its pipeline, checked before any work is done."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, cast

from qdcc.compiler.devices.device import Device
from qdcc.compiler.devices.registry import device_for
from qdcc.compiler.levels import EVERY_PASS, passes_for, passes_that_suit
from qdcc.compiler.options import CompileOptions, PipelineOptions, with_defaults
from qdcc.compiler.pipeline import Form, Pass, Pipeline, is_pytket_pass
from qdcc.compiler.plugins import installed_pass
from qdcc.compiler.standard_passes import LOWER
from qdcc.support.diagnostics import UsageError, listed

BEFORE_LOWERING = ("write-out", "sandwich")
"""Stages of the front end, which `--after` can show. They come before there is a diagram for a pass to rewrite."""

_REMEMBERED = PipelineOptions.__annotations__.keys() - {"insert", "skip"}  # a pipeline's passes hold those two
_CHOOSING_PASSES = ("level", "feed_forward")


@dataclass(frozen=True)
class Plan:
    options: CompileOptions
    """With the defaults filled in."""
    device: Device | None
    pipeline: Pipeline
    is_standard: bool
    """Whether the pipeline is the compiler's own for these options."""

    @staticmethod
    def of(given: CompileOptions) -> Plan:
        options = with_defaults(_with_pipeline_options(given))
        device = device_for(options["target"], options["device"])
        _require_features(device, options)
        made_for = {name: value for name, value in options.items() if name in _REMEMBERED}
        standard = Pipeline(passes_for(device, options), made_for)
        pipeline = _changed(standard if options["pipeline"] is None else options["pipeline"], options)
        is_standard = pipeline.passes == standard.passes
        if not is_standard:
            _require_suitable_passes(pipeline, device)
            _require_matching_forms(pipeline)
        return Plan(options, device, pipeline, is_standard)


def require_pass(name: str, pipeline: Pipeline, level: int) -> None:
    """Tell a standard pass that these options leave out from a name that is wrong."""
    if name in BEFORE_LOWERING:
        raise UsageError(
            f"`{name}` comes before there is a diagram, so it is no part of the pipeline; `lower` is first"
        )
    if name not in pipeline and any(name == own.name for own in EVERY_PASS):
        raise UsageError(
            f"the pass `{name}` does not run at -O{level} with this target and these options; "
            f"the passes are {listed(pipeline.names, most=len(pipeline))}"
        )
    pipeline.index(name)


def _with_pipeline_options(given: CompileOptions) -> CompileOptions:
    """The given options, filled in with those that their `pipeline` was made for."""
    pipeline = given.get("pipeline")
    if pipeline is None:
        return given
    if not isinstance(pipeline, Pipeline):
        raise UsageError("`pipeline` must be a `Pipeline`, such as `qdcc.pipeline()` returns")
    stated = {name: value for name, value in given.items() if value is not None}
    inherited = dict(pipeline.options)
    for name in _CHOOSING_PASSES:
        if name in stated and name in inherited and stated[name] != inherited[name]:
            raise UsageError(
                f"the pipeline was made for `{name}={inherited[name]!r}`; give `{name}` to `qdcc.pipeline`"
            )
    if "device" in stated:
        inherited["target"] = None
    return cast(CompileOptions, inherited | stated)


def _require_features(device: Device | None, options: CompileOptions) -> None:
    if options["symbolic"] and device:
        raise UsageError("symbolic angles need the target `logical`: device circuits are synthesised from numbers")
    if options["feed_forward"] != "on":
        return
    if not (device and device.can_feed_forward):
        lacking = f"`{device.name}` has none" if device else "the target `logical` has no device"
        raise UsageError(f"feed-forward needs a device with conditional gates, and {lacking}")
    if options["level"] < 2:
        raise UsageError("feed-forward needs -O2 or above")


def _changed(pipeline: Pipeline, options: CompileOptions) -> Pipeline:
    """Passes are inserted first, so that one can take the place of a pass that is skipped."""
    insert, skip = options["insert"] or {}, options["skip"] or ()
    if not isinstance(insert, Mapping):
        raise UsageError('`insert` must say which pass each new one follows, as in `{"light-cone": my_pass}`')
    for name, new in insert.items():
        require_pass(name, pipeline, options["level"])
        pipeline = pipeline.insert_after(name, *_passes_in(new))
    skipped = [skip] if isinstance(skip, str) or not isinstance(skip, Iterable) else list(skip)
    for name in skipped:
        require_pass(name, pipeline, options["level"])
    return pipeline.without(*skipped) if skipped else pipeline


def _passes_in(new: Any) -> list[Pass]:
    if isinstance(new, list | tuple):
        return [own for part in new for own in _passes_in(part)]
    return [installed_pass(new) if isinstance(new, str) else Pass.of(new)]


def _require_suitable_passes(pipeline: Pipeline, device: Device | None) -> None:
    """A standard pass is known by its function and its forms, since it may have been given another name."""

    def is_among(own: Pass, others: list[Pass]) -> bool:
        return any(
            own.function is other.function and (own.takes, own.gives) == (other.takes, other.gives) for other in others
        )

    suitable = passes_that_suit(device)
    for own in pipeline:
        if is_among(own, EVERY_PASS) and not is_among(own, suitable):
            target = f"`{device.name}`" if device else "the target `logical`"
            raise UsageError(f"this pipeline's `{own.name}` is for another kind of device than {target}")


def _require_matching_forms(pipeline: Pipeline) -> None:
    if pipeline.passes[:1] != (LOWER,):
        raise UsageError("a pipeline must start with the standard pass `lower`")
    previous, current = "", Form.TASK
    for own, (takes, gives) in zip(pipeline, pipeline.forms(), strict=True):
        if takes is not current:
            raise UsageError(
                f"the pass `{own.name}` takes the form `{takes.value}`, but `{previous}` before it gives "
                f"`{current.value}`; a pass is missing, or out of order{_makers(takes)}"
            )
        if takes is Form.DIAGRAM and is_pytket_pass(own.function):
            raise UsageError(f"`{own.name}` is a pytket pass, which needs a circuit; put it after `expand` or later")
        previous, current = own.name, gives
    if current is not Form.NATIVE:
        raise UsageError(
            f"the pipeline must end in the form `native`, but its last pass `{previous}` gives `{current.value}`"
        )


def _makers(form: Form) -> str:
    """The end of a message, which names the standard passes that make this form."""
    names = dict.fromkeys(own.name for own in EVERY_PASS if own.gives is form and own.takes is not form)
    return f" (that form comes from {listed(names)})" if names else ""
