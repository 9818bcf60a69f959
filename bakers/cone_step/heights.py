"""From a source's maps to the heights that are stored."""

from ...core.arrays import Array
from ...core.errors import InputError
from ...core.maps import Map, Maps
from ...core.targets import Target
from ...core.texture import deep_type, full_scale, range_of, to_floats, to_type
from .settings import HeightChannel, Settings


def height_map(maps: Maps) -> Map:
    """A lone map is taken for the heights, whatever its name."""
    found = maps.by_role.get("height") or maps.by_role.get("cone")
    if found or len(maps.by_role) == 1:
        return found or next(iter(maps.by_role.values()))
    names = ", ".join(each.name for each in list(maps.by_role.values())[:6])
    raise InputError(f"None of {names} is a height map by its name or its use. Give the one with the heights alone.")


def stored_heights(maps: Maps, settings: Settings, target: Target) -> tuple[Array, tuple[float, float]]:
    """The heights, and the source's values that 0 and 1 stand for before any inversion."""
    values = _channel(height_map(maps), settings.channel)
    low, high = range_of(values)
    if values.dtype.kind == "f":
        values = ((values.astype("float64") - low) / (high - low or 1.0)).clip(0, 1)
    return as_stored(values, settings.invert, target), (low, high)


def as_stored(values: Array, invert: bool, target: Target) -> Array:
    """From texels of any type that hold 0-1."""
    heights = full_scale(values) - values if invert else abs(values)  # No -0, whose bits would sort above 1.
    deep = deep_type(target, half=True)
    return heights if heights.dtype in ("uint8", deep) else to_type(to_floats(heights), deep)


def _channel(source: Map, channel: HeightChannel) -> Array:
    count = source.pixels.shape[2]
    if channel != HeightChannel.ALPHA:
        return source.pixels[..., list(HeightChannel).index(channel) if count > 2 else 0]
    if count % 2:
        raise InputError(f"{source.name} has no alpha channel. Choose another --channel.")
    return source.pixels[..., -1]
