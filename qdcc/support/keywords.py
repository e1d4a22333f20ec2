"""Refusing a misspelt option of the Python API, as the command line does."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Any, ParamSpec, TypeVar, get_args

from qdcc.support.diagnostics import UsageError, did_you_mean, listed

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def checks_keywords(*groups: type) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """Make a function raise `UsageError` for an unknown keyword. `groups` are the `TypedDict`s of its `**options`."""

    def decorate(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        parameters = signature(function).parameters.values()
        known = [parameter.name for parameter in parameters if parameter.kind is not Parameter.VAR_KEYWORD]
        known += [name for group in groups for name in group.__annotations__]

        @wraps(function)
        def checked(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
            for name in keywords:
                if name not in known:
                    hint = did_you_mean(name, known) or f"it has {listed(known, most=len(known))}"
                    raise UsageError(f"`{function.__name__}` has no option `{name}`; {hint}")
            return function(*arguments, **keywords)

        return checked

    return decorate


def require_choice(name: str, value: object, choices: Any) -> None:
    """`choices` is a `Literal` type."""
    if value not in get_args(choices):
        raise UsageError(f"`{name}` must be one of {listed(get_args(choices))}, not `{value}`")
