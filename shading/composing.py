"""One stage of a material from several functions, whose parameters are bound by name."""

import inspect
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any

from .functions import RUNS, Function, Result, callee, with_callees
from .language import Float, Sampler, Value, Vec4
from .material import Surface


def composed(
    name: str,
    doc: str,
    parts: Sequence[Function[..., Any]],
    result: type[Result],
    body: Callable[..., Result],
    supplied: Collection[str] = (),
) -> Function[..., Result]:
    """It takes the parameters of all the parts. `body` gets the parts, and gives them only what it wants changed.

    Those that are `supplied` it does not take, and `body` must give them.
    """
    kinds = {key: kind for part in parts for key, kind in part.parameter_types.items() if key not in supplied}

    def whole(*args: Any) -> Result:
        given = dict(zip(kinds, args, strict=True))

        def bound(part: Function[..., Any]) -> Callable[..., Any]:
            def call(inline: bool = False, **changed: Any) -> Any:
                return (part.body if inline else part)(*((given | changed)[key] for key in part.parameter_types))

            return call

        return body(*map(bound, parts))

    return _declared(whole, name, doc, kinds, result)


@cache
def rewired(function: Function[..., Result], old: Function[..., Any], new: Function[..., Any]) -> Function[..., Result]:
    """The function with `new` in place of `old`, however deep it is called.

    `new` takes what `old` does and then more, which each function on the way takes too, unless it has it by name.
    """
    if function is old:
        return new
    if old not in with_callees(function):
        return function
    kinds = function.parameter_types | dict(list(new.parameter_types.items())[len(old.parameter_types) :])

    def change(step: Value, by_name: Mapping[str, Value]) -> Value:
        if step.op not in RUNS:
            return step
        inner = rewired(callee(step)[0], old, new)
        return _running(step, inner, *(by_name[each.detail] for each in inner.parameters[len(step.args) :]))

    return _copied(function, function.name, kinds, change)


@cache
def with_reads(
    function: Function[..., Result], samplers: frozenset[str], read: Function[[Vec4], Vec4]
) -> Function[..., Result]:
    """The function with each texel of these samplers put through `read`, however deep it is taken."""

    def is_meant(value: Value) -> bool:
        return isinstance(value, Sampler) and value.detail in samplers

    def change(step: Value, _: Mapping[str, Value]) -> Value:
        if step.op in RUNS:
            inner = callee(step)[0]
            passed = (each.detail for each, given in zip(inner.parameters, step.args, strict=True) if is_meant(given))
            return _running(step, with_reads(inner, frozenset(passed), read))
        return read(step) if isinstance(step, Vec4) and any(map(is_meant, step.args)) else step

    # One function may be called with these samplers and with others, so each variant has a name of its own.
    name = "_".join([function.name, "of", *sorted(samplers)])
    return _copied(function, name, function.parameter_types, change) if samplers else function


def _running(step: Value, inner: Function[..., Any], *more: Value) -> Value:
    """A call or a loop, of another function."""
    return Value(step.op, *step.args, *more, detail=inner if step.op == "call" else (inner, callee(step)[1]))


def _copied(
    function: Function[..., Result],
    name: str,
    kinds: dict[str, Any],
    change: Callable[[Value, Mapping[str, Value]], Value],
) -> Function[..., Result]:
    """`change` gets the copy of each step, and the copy's parameters by name."""

    def whole(*_: Any) -> Result:
        by_name = {each.detail: each for each in changed.parameters}
        copies: dict[Value, Value] = {each: by_name[each.detail] for each in function.parameters}
        for step in function.steps:
            if step not in copies:
                copy = type(step)(step.op, *(copies[each] for each in step.args), detail=step.detail)
                copies[step] = change(copy, by_name)
        return function.gathered(copies[each] for each in function.results.values())

    changed = _declared(whole, name, function.doc, kinds, function.result_type)
    return changed


def _declared(
    whole: Callable[..., Result], name: str, doc: str, kinds: dict[str, Any], result: type[Result]
) -> Function[..., Result]:
    parameters = [inspect.Parameter(key, inspect.Parameter.POSITIONAL_OR_KEYWORD) for key in kinds]
    vars(whole)["__signature__"] = inspect.Signature(parameters)
    whole.__name__, whole.__doc__, whole.__annotations__ = name, doc, kinds | {"return": result}
    return Function(whole)


@cache
def alpha_times(surface: Function[..., Surface], *factors: Function[..., Float]) -> Function[..., Surface]:
    def body(shaded: Callable[..., Surface], *bound: Callable[..., Float]) -> Surface:
        plain = shaded(inline=True)  # The engines' wrappers must see which results are constants or inputs.
        return plain._replace(alpha=math.prod((each() for each in bound), start=plain.alpha))

    doc = f"{surface.name}, with its alpha times {' and '.join(each.name for each in factors)}."
    return composed(f"masked_{surface.name}", doc, (surface, *factors), Surface, body)
