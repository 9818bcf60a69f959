"""One stage of a material from several functions, whose parameters are bound by name."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from .functions import Function, Result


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
