"""Holds the atlases against each other and against the source: every legal pair of tiles, in every map."""

import hashlib
from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...core.arrays import Array, dots, in_threads
from ...core.errors import InputError
from ...core.findings import Finding, at_most
from ...core.maps import Maps
from ...core.texture import Content, Texture, green_flipped, to_floats
from ...shading.backends.arrays import evaluate
from ...shading.library.wang import wang_tile
from ..common.recorded import values_are
from ..common.wang_layout import WangLayout
from ..stored import Stored
from .bake import shader_values
from .exemplar import Exemplar
from .measures import border_steps, inner_steps, mips
from .plan import Plan
from .prepare import prepare
from .texels import stored_type

AROUND = [(east, south) for east in (-1, 0, 1) for south in (-1, 0, 1) if east or south]
SMALLEST_MIP = 8
STEP_BOUNDS = {"seams": 1.5, "mips": 2.0}
"""A mip's lines are short, so chance makes some of them rougher."""
ROUNDING = 1.5 / 255
LOOKED_UP = 96


def check(stored: Stored, maps: Maps) -> Iterator[Finding]:
    exemplar, plan = prepare(maps, stored.settings)
    textures, layout = stored.baked.textures, plan.layout
    for role, source in exemplar.maps.items():
        shape = layout.side * plan.tile, layout.side * plan.tile, source.pixels.shape[2]
        if role not in textures or textures[role].pixels.shape != shape:
            raise InputError(f"The {role} atlas is not {shape[0]} pixels square with {shape[2]} channels. Bake again.")
    tiles = {role: layout.split(textures[role].pixels) for role in exemplar.maps}
    yield _formats_are_kept(stored, exemplar)
    yield _borders_are_shared(tiles, plan)
    yield from _steps_are_usual(tiles, layout)
    yield _centers_are_the_sources(stored, tiles, exemplar, plan)
    for role, source in exemplar.maps.items():
        if source.content == Content.TANGENT_NORMAL:
            vectors = (to_floats(each[..., :3]) * 2 - 1 for each in tiles[role])
            error = max(abs(np.sqrt(dots(each, each)) - 1).max() for each in vectors)
            yield at_most("normals", "the worst length is off by", error, 0.01)
    yield _lookup_is_legal(stored, layout)
    scale = abs(np.divide(stored.baked.shader["tile_uv"], plan.tile_uv) - 1).max()
    yield at_most("scale", "the percentage by which tile_uv is off is", 100 * scale, 0.1)
    values = shader_values(maps, plan, 0.0)
    tried = {"tile_uv", "bomb_likeness", *layout.shader_parameters()}  # The likeness is only an estimate.
    yield values_are(stored, {name: values[name] for name in values if name not in tried})


def _named(layout: WangLayout, tile: int) -> str:
    return f"column {tile % layout.side}, row {tile // layout.side}"


def _formats_are_kept(stored: Stored, exemplar: Exemplar) -> Finding:
    def is_kept(role: str, source: Texture, atlas: Texture) -> bool:
        is_as_deep = atlas.pixels.dtype == stored_type(role, source, stored.target)
        return is_as_deep and (atlas.content, atlas.sampling) == (source.content, source.sampling)

    changed = [role for role, source in exemplar.maps.items() if not is_kept(role, source, stored.baked.textures[role])]
    detail = f"{', '.join(changed)} lost the source's" if changed else "every map has its source's"
    return Finding("formats", not changed, f"{detail} depth and colour space, and its wrapping")


def _borders_are_shared(tiles: dict[str, Array], plan: Plan) -> Finding:
    """A filter reads past a tile into its neighbour in the atlas, which must look like any neighbour at run time."""
    layout, grid = plan.layout, np.arange(plan.layout.count).reshape(plan.layout.side, -1)
    facing = {-1: slice(-plan.guard, None), 0: slice(None), 1: slice(plan.guard)}
    pairs, broken, worst = 0, 0, (0, "")
    for role, each in tiles.items():
        blame = np.zeros(layout.count, int)
        for east, south in AROUND:
            bands = np.array([hashlib.sha256(tile[facing[south], facing[east]].tobytes()).digest() for tile in each])
            in_atlas = bands[np.roll(grid, (-south, -east), (0, 1)).ravel()]
            legal = layout.neighbours(east, south)
            differs = legal & (in_atlas[:, None] != bands)
            pairs, broken, blame = pairs + legal.sum(), broken + differs.sum(), blame + differs.sum(axis=0)
        worst = max(worst, (blame.max(), f", most with the {role} tile in {_named(layout, int(blame.argmax()))}"))
    detail = f"{broken} of {pairs} legal pairs in all maps differ within {plan.guard} texels of their border"
    return Finding("borders", not broken, detail + (worst[1] if broken else ""))


def _steps_are_usual(tiles: dict[str, Array], layout: WangLayout) -> Iterator[Finding]:
    """A border may run along a joint, so its bound is the roughest line that the tiles have inside."""
    worst: dict[str, tuple[float, str]] = dict.fromkeys(STEP_BOUNDS, (0.0, "none"))

    def excesses(role: str) -> Iterator[tuple[str, tuple[float, str]]]:
        for level, mip in enumerate(mips(tiles[role], SMALLEST_MIP)):
            for axis in (0, 1):
                pairs, steps = border_steps(mip, layout, axis)
                first, second = (_named(layout, tile) for tile in pairs[steps.argmax()])
                excess = float(steps.max() / (inner_steps(mip, axis).max() + ROUNDING))
                yield "mips" if level else "seams", (excess, f"{role}, level {level}, {first} to {second}")

    for name, found in chain(*in_threads(lambda role: list(excesses(role)), tiles)):
        worst[name] = max(worst[name], found)
    for name, (excess, where) in worst.items():
        yield at_most(
            name, f"the worst step across a border ({where}) over any within a tile is", excess, STEP_BOUNDS[name]
        )


def _centers_are_the_sources(stored: Stored, tiles: dict[str, Array], exemplar: Exemplar, plan: Plan) -> Finding:
    """The middle of each tile must be one piece of the source, the same in every map."""
    origins = np.array(stored.baked.shader.get("tile_origins"), object)
    if origins.shape != (plan.layout.count, 2) or not all(isinstance(each, int) for each in origins.flat):
        raise InputError("bake.json has no usable 'tile_origins'. Restore it, or bake again.")
    size = plan.tile // 8
    start = (plan.tile - size) // 2
    worst = (0.0, "none")
    for tile, origin in enumerate(origins.astype(int)):
        wanted = {role: np.empty((size, size, each.shape[3]), np.float32) for role, each in tiles.items()}
        exemplar.store(exemplar.patch(origin[::-1] + start, (size, size)), wanted)
        for role, source in exemplar.maps.items():
            found = tiles[role][tile, start : start + size, start : start + size]
            if source.content == Content.TANGENT_NORMAL and not stored.target.conventions.green_up:
                found = green_flipped(found)
            error = abs(to_floats(found) - wanted[role]).mean() / (exemplar.contrast(role) + 4 * ROUNDING)
            worst = max(worst, (float(error), f"{role}, {_named(plan.layout, tile)}"))
    # Blending reaches the middle of the smallest tiles.
    bound = 0.15 if plan.tile >= 64 else 0.6
    return at_most(
        "centres", f"the worst difference from the source ({worst[1]}) over its contrast is", worst[0], bound
    )


def _lookup_is_legal(stored: Stored, layout: WangLayout) -> Finding:
    cells = np.stack(np.meshgrid(*[np.arange(LOOKED_UP) - LOOKED_UP // 2] * 2), axis=-1)
    places = evaluate(wang_tile, {**stored.baked.shader, "cell": cells})["result"]
    tiling = (np.nan_to_num(places) @ (1, layout.side)).astype(int) % layout.count
    illegal = (~layout.neighbours(1, 0)[tiling[:, :-1], tiling[:, 1:]]).sum()
    illegal += (~layout.neighbours(0, 1)[tiling[:-1], tiling[1:]]).sum()
    used = len(np.unique(tiling))
    detail = f"in {LOOKED_UP}x{LOOKED_UP} cells it uses {used} of {layout.count} tiles, and {illegal} illegal pairs"
    return Finding("look-up", used == layout.count and not illegal, detail)
