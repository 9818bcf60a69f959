"""Each source is read about an origin of its own. Those of a level must share one."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.curves import Curves
from ...core.motion import Motion
from ..declaration import Sources


def in_one_space(sources: Sources) -> Sources:
    """About the origin that bake.json records: the first input's, or else the source's."""
    if not sources.named:
        return sources
    first = next(iter(sources.named.values()))

    def moved(source: Any) -> Any:
        origin = first.origin * (first.scale / source.scale)
        if not isinstance(source, Curves | Motion):
            return replace(source, origin=origin)
        shift, rest = (source.origin - origin) * source.scale, {"model": source.model and moved(source.model)}
        if isinstance(source, Curves):
            rest["pieces"] = replace(source.pieces, ends=source.pieces.ends + shift)
        elif shift.any():
            step = np.pad(shift[:, None], ((0, 1), (3, 0)))
            for name in ("bodies", "markers"):
                rest[name] = [replace(each, matrices=each.matrices + step) for each in getattr(source, name)]
        return replace(source, origin=origin, **rest)

    return Sources(sources.main and moved(sources.main), {name: moved(each) for name, each in sources.named.items()})
