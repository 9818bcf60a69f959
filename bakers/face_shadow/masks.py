"""An artist's masks: which side and angle each is for, and where it is lit."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...core.arrays import Array, in_threads
from ...core.errors import InputError
from ...core.map_names import WORD, stem_of
from ...core.maps import Map, Maps
from ...core.texture import full_scale
from .mask_names import in_order, named_degrees
from .settings import MOST_MASKS, Settings

LARGEST_SIDE, MOST_TEXELS = 8192, 1 << 29
SIDE_WORDS = ({"l", "left", "左"}, {"r", "right", "右"})
LEAST_GAP = 0.5
"""In degrees. Half floats must have room between two masks."""
OFF_CENTER = 0.12
BOTH_SIDES = 0.25
"""Masks are for both sides if the light falls off from 0 both ways: one way, by over this share of the other."""
CLEAR, DARK, BRIGHT = 0, 1, 2


@dataclass(frozen=True)
class Series:
    """The masks for light from one side, from the front to the back."""

    names: list[str]
    degrees: list[float]
    lit: list[Array]

    def levels(self) -> Array:
        """How many masks each texel is lit in, once they are nested by changing as few of them as can be."""
        score, best, levels = (np.zeros(self.lit[0].shape, np.int8) for _ in range(3))
        for count, lit in enumerate(self.lit, 1):
            score += lit.view(np.int8) * np.int8(2) - np.int8(1)
            np.maximum(levels, (score > best).view(np.int8) * np.int8(count), out=levels)
            np.maximum(best, score, out=best)
        return levels

    def middle(self) -> float:
        """The U of the face's middle, as near as masks can tell. One in an atlas shows by where the edge moves."""
        columns = np.flatnonzero((self.lit[0] & ~self.lit[-1]).any(axis=0))
        if not len(columns) or abs(self.degrees[0] + self.degrees[-1] - 180) > 10:
            return 0.5
        middle = float(columns[0] + columns[-1] + 1) / 2 / self.lit[0].shape[1]
        return middle if abs(middle - 0.5) > OFF_CENTER else 0.5


def read_series(maps: Maps, settings: Settings) -> list[Series]:
    """One, or two where the names tell left from right."""
    if maps.earlier:
        raise InputError(f"this is a bake of {maps.earlier.kind}. Give painted masks, or a head.")
    found = list(maps.by_role.values())
    masks = [found[at] for at in in_order([each.name for each in found])]
    sides = [[each for each in masks if words & _words(each)] for words in SIDE_WORDS]
    is_split = min(map(len, sides)) > 1 and sum(map(len, sides)) == len(masks)
    groups = sides if is_split else [masks]
    _require_alike(masks)
    series = [each for group in groups for each in _read(group, settings)]
    if is_split and len(series) > 2:
        raise InputError("the names tell the sides apart twice, by left and right and by their signs. Keep one way.")
    return series


def _words(mask: Map) -> set[str]:
    return {word.lower() for word in WORD.findall(stem_of(mask.name))} | {"左", "右"} & set(mask.name)


def _require_alike(masks: list[Map]) -> None:
    first, (width, height) = masks[0], masks[0].size
    if len(masks) < 2:
        raise InputError("one mask shows no sweep. Give two or more, painted for different angles of the light.")
    if other := next((each for each in masks if each.size != first.size), None):
        raise InputError(
            f"{other.name} is {other.size[0]}x{other.size[1]}, and {first.name} is {width}x{height}. "
            "Save all masks at one size."
        )
    if max(first.size) > LARGEST_SIDE or width * height * len(masks) > MOST_TEXELS:
        raise InputError(
            f"there are {len(masks)} masks of {width}x{height}, and the limits are {LARGEST_SIDE} a side "
            f"and {MOST_TEXELS:,} texels in all. Scale them down."
        )


def _require_few(count: int) -> None:
    if count > MOST_MASKS:
        raise InputError(f"there are {count} masks for one side, and the limit is {MOST_MASKS}. Leave some out.")


def _read(masks: list[Map], settings: Settings) -> list[Series]:
    """Of masks in order of name. Two, where the signs of their angles tell the sides apart."""
    names, listed = [each.name for each in masks], settings.listed_angles()
    given = listed or named_degrees(names)
    _require_few(
        max(sum(each * sign >= 0 for each in given) for sign in (1, -1)) if given and not listed else len(masks)
    )
    tones = in_threads(_tones, masks)
    # White on a clear layer is light in the dark. Black alone is shadow in the light.
    has_white = any(each.max() == BRIGHT for each in tones)
    lit = [(each == BRIGHT if has_white else each == CLEAR) ^ settings.invert for each in tones]
    if all(np.array_equal(each, lit[0]) for each in lit[1:]):
        raise InputError("all masks are alike, so no shadow moves. Paint the light white, and the shadow black.")
    areas = [int(np.count_nonzero(each)) for each in lit]
    if not given:
        given = np.linspace(0, 180, len(masks))[:: -1 if areas[0] < areas[-1] else 1].tolist()
    if len(given) != len(masks):
        raise InputError(f"--angles has {len(given)} numbers, for {len(masks)} masks. Give one for each.")
    return [_series(each, names, lit, areas, settings) for each in _from_front(given, areas, names)]


def _from_front(given: list[float], areas: list[int], names: list[str]) -> list[dict[int, float]]:
    """For each side, its masks' degrees from the front, by their index.

    Signed angles count either from the front to both sides, or from the side along one sweep. The light shows which.
    """
    if min(given) >= 0:
        return [dict(enumerate(given))]
    low, high, middle = (areas[int(at)] for at in (np.argmin(given), np.argmax(given), np.argmin(np.abs(given))))
    less, more = sorted((middle - low, middle - high), key=abs)
    if max(map(abs, given)) <= 90 and less * more <= BOTH_SIDES * more**2:
        _require_few(len(given))
        return [{at: 90 + (each if low > high else -each) for at, each in enumerate(given)}]
    sides = [{at: abs(each) for at, each in enumerate(given) if each * sign >= 0} for sign in (1, -1)]
    if lone := next((each for each in sides if len(each) < 2), None):
        raise InputError(
            f"by its sign, {names[min(lone)]} is the only mask for its side. Paint another, or give --angles."
        )
    return sides


def _series(
    given: dict[int, float], names: list[str], lit: list[Array], areas: list[int], settings: Settings
) -> Series:
    order = sorted(given, key=lambda at: given[at])
    for before, after in pairwise(order):
        if given[after] - given[before] < LEAST_GAP:
            raise InputError(f"{names[before]} and {names[after]} are both for {given[after]:g}°. Mend --angles.")
    if areas[order[0]] < areas[order[-1]]:
        raise InputError(
            f"{names[order[-1]]}, for {given[order[-1]]:g}°, has more light than {names[order[0]]}, for "
            f"{given[order[0]]:g}°. Count --angles from the front, and {'drop' if settings.invert else 'add'} "
            "--invert if black is the light."
        )
    return Series([names[at] for at in order], [given[at] for at in order], [lit[at] for at in order])


def _tones(mask: Map) -> Array:
    pixels = replace(mask).pixels  # A copy's, so that the decoded file is not kept.
    half, count = pixels.dtype.type(full_scale(pixels) / 2), pixels.shape[2]
    is_bright = np.logical_or.reduce([pixels[..., at] > half for at in range(3 if count > 2 else 1)])
    tones = is_bright.view(np.uint8) + np.uint8(DARK)
    return tones * (pixels[..., -1] > half) if count in (2, 4) else tones
