"""One stage of a material from several functions, whose parameters are bound by name."""

import inspect
import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from .functions import Function, Result
from .language import Float
from .material import Surface


def composed(
    name: str, doc: str, parts: Sequence[Function[..., Any]], result: type[Result], body: Callable[..., Result]
) -> Function[..., Result]:
    """It takes the parameters of all the parts. `body` gets the parts, and gives them only what it wants changed."""
    kinds = {parameter: kind for part in parts for parameter, kind in part.parameter_types.items()}

    def whole(*args: Any) -> Result:
        given = dict(zip(kinds, args, strict=True))

        def bound(part: Function[..., Any]) -> Callable[..., Any]:
            def call(inline: bool = False, **changed: Any) -> Any:
                return (part.body if inline else part)(*((given | changed)[key] for key in part.parameter_types))

            return call

        return body(*map(bound, parts))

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
