"""Each source is read about an origin of its own. Those of a level must share one."""

from dataclasses import replace
from typing import Any

from ...core.curves import Curves
from ..declaration import Sources


def in_one_space(sources: Sources) -> Sources:
    """About the origin that bake.json records: the first input's, or else the source's."""
    if not sources.named:
        return sources
    first = next(iter(sources.named.values()))

    def moved(source: Any) -> Any:
        origin = first.origin * (first.scale / source.scale)
        if not isinstance(source, Curves):
            return replace(source, origin=origin)
        pieces = replace(source.pieces, ends=source.pieces.ends + (source.origin - origin) * source.scale)
        return replace(source, origin=origin, pieces=pieces, model=source.model and moved(source.model))

    return Sources(sources.main and moved(sources.main), {name: moved(each) for name, each in sources.named.items()})
