"""Holds the cards against the exported blades: their coverage as numpy draws it, and their colour as rays find it."""

from collections.abc import Iterator
from dataclasses import replace

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.baked import blender_matrix
from ...core.blurring import block_means
from ...core.channels import Channel
from ...core.errors import InputError
from ...core.findings import Finding, at_most
from ...core.mesh import Mesh, edge_vectors, triangle_areas
from ...core.raster import covered_texels, silhouettes
from ...core.rays import Rays
from ...core.sphere import Sphere
from ...core.texture import to_srgb
from ...core.views import Views
from ...scene import meshes
from ...scene.capture import Capture
from ...scene.materials import exported_name, used_nodes
from ...scene.model import Model, Part
from ...scene.surface import cuts_out
from ..common.corner_rows import probed
from ..common.fitting.texels import barycentric
from ..common.plants.decoding import vertex_data
from ..common.plants.storing import reach_at
from ..common.recorded import margins_are
from ..declaration import Sources
from ..stored import Stored
from .materials import tinted
from .stock import Stock

PROBES, LEAST_PROBES, SAMPLES = 4096, 128, 4
BLOCK, FINER = 4, 2
"""Coverage is compared in blocks of this many texels a side, and drawn with at least this many pixels to a texel."""
COLUMNS = 4096
"""Of that drawing. An upright blade would fall between fewer, or on one, all along."""


def cards_hold(
    stored: Stored, sources: Sources, mesh: Mesh, roots: Array, period: float, stock: Stock
) -> Iterator[Finding]:
    """`roots` are the triangles'."""
    texture = stored.baked.textures.get("cards_color")
    if "cards" not in stored.baked.meshes or not texture or texture.pixels.shape[2] != 4:
        raise InputError(f"{stored.name} lacks its cards, or their RGBA texture. Bake again.")
    cards = stored.mesh_in_blender("cards")
    yield (stand := _cards_stand(stored, cards, mesh))
    if stand.passed:
        yield margins_are(
            stored,
            {"cards": reach_at(float(np.ptp(cards.positions[cards.triangles, 2], axis=1).max()))},
            "cards' margin",
        )
        yield _cards_show_the_blades(stored, sources, mesh, roots, period)
        yield from _colors_are_the_blades(stored, sources, mesh, roots, stock)


def _cards_stand(stored: Stored, cards: Mesh, mesh: Mesh) -> Finding:
    """Upright among the blades, with V up them. Each corner sways about the foot below it, and never thins away."""
    data, corners = vertex_data(stored, "cards"), cards.positions[cards.triangles]
    if not data.keys() >= {"pivot", "sway", "random", "clump", "rank", "spread"}:
        return Finding("cards' data", False, "they lack some of the blades' vertex data")
    low, high = mesh.positions.min(axis=0), mesh.positions.max(axis=0)
    size = max(float((high - low).max()), stored.settings.extent * stored.baked.shader.get("tiles", 0))
    offsets, slack = corners - data["pivot"] @ blender_matrix(stored.target), 1e-5 * (1 + np.abs(corners).max())
    is_top, is_foot = abs(data["sway"] - 1) < 1e-5, abs(data["sway"]) < 1e-5
    is_right = (is_top & (offsets[..., 2] > -slack)) | (is_foot & (abs(offsets[..., 2]) < slack))
    is_right &= (abs(offsets[..., :2]).max(axis=-1) < slack) & (cards.corner_normals()[..., 2] > 0.99)
    is_right &= (abs(data["spread"]).max(axis=-1) < 1e-5) & (abs(data["rank"]) < 1e-5)
    is_right &= (abs(data["random"] - 0.5) < 1e-5) & (abs(data["clump"] - 0.5) < 1e-5)
    is_right &= ((corners > low - size) & (corners < high + size)).all(axis=-1)
    detail = f"{np.sum(~is_right):,} of {is_right.size:,} corners do not stand upright over their pivot, as baked"
    return Finding("cards' data", bool(is_right.all()), detail)


def _colors_are_the_blades(
    stored: Stored, sources: Sources, mesh: Mesh, roots: Array, stock: Stock
) -> Iterator[Finding]:
    """Texels of one card that runs along X, against fresh rays through the exported blades of its strip."""
    cards, pixels = stored.mesh_in_blender("cards"), stored.baked.textures["cards_color"].pixels
    corners, uvs = cards.positions[cards.triangles], next(iter(cards.uvs.values()))
    own, shown = max(_cards_along(corners, roots, 0), key=lambda card: card[1].sum())
    triangle, row, column = covered_texels(uvs[own], *pixels.shape[:2])
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(pixels[row, column, 3]))[:PROBES]
    if len(chosen) < LEAST_PROBES:
        return
    triangle, row, column = triangle[chosen], row[chosen], column[chosen]
    centers = np.stack([(column + 0.5) / pixels.shape[1], 1 - (row + 0.5) / len(pixels)], axis=1)
    origins = np.einsum("ni,nij->nj", barycentric(uvs[own], triangle, centers), corners[own][triangle])
    texel = float(np.ptp(corners[own, :, 0])) / pixels.shape[1]
    origins[:, 1] = mesh.positions[:, 1].min() - texel
    rays = Rays(origins, *(np.broadcast_to(each, origins.shape) for each in ((0.0, 1.0, 0.0), (texel, 0.0, 0.0))))
    hits = Capture(_as_model(mesh.picked(shown), stock, sources), [Channel.COLOR]).shoot(rays, SAMPLES)
    if (weights := hits.coverage * pixels[row, column, 3] / 255).sum() >= LEAST_PROBES / 4:
        colors = pixels[row, column, :3] / 255, to_srgb(hits.values[Channel.COLOR]).clip(0, 1)
        gap = abs(np.average(colors[0] - colors[1], axis=0, weights=weights)).max()
        yield at_most("cards' colour", "its mean differs from that of the blades by", float(gap), 0.04)


def _cards_along(corners: Array, roots: Array, axis: int) -> Iterator[tuple[Array, Array]]:
    """For each card that runs along X or Y: which triangles are its own, and which of the blades' it shows."""
    is_along = np.ptp(corners[..., axis], axis=1) > np.ptp(corners[..., 1 - axis], axis=1)
    places = np.unique(corners[is_along, 0, 1 - axis])
    nearest = np.searchsorted((places[1:] + places[:-1]) / 2, roots[:, 1 - axis])
    for number, place in enumerate(places):
        yield is_along & (corners[:, 0, 1 - axis] == place), nearest == number


def _as_model(mesh: Mesh, stock: Stock, sources: Sources) -> Model:
    """In the materials of the stock, and with the names that those read."""
    uvs, colors = (
        dict(zip(names, each.values(), strict=False))
        for names, each in ((stock.uvs, mesh.uvs), (stock.colors, mesh.colors))
    )
    by_name = {each and exported_name(each): each for each in stock.materials}
    materials = tuple(tinted(by_name.get(name)) for name in mesh.materials)
    data = meshes.worn(replace(mesh, uvs=uvs, colors=colors, materials=materials), "Strip")
    scene = sources.main.scene if sources.main else bpy.context.scene
    return Model([Part("Strip", data, np.eye(4), {})], np.zeros(3), 1.0, scene)


def _cards_show_the_blades(stored: Stored, sources: Sources, mesh: Mesh, roots: Array, period: float) -> Finding:
    """Blades that are cut out by a texture may cover any part of their outline."""
    cards, alpha = stored.mesh_in_blender("cards"), stored.baked.textures["cards_color"].pixels[..., 3] / 255
    corners, uvs, blades = (
        cards.positions[cards.triangles],
        next(iter(cards.uvs.values())),
        mesh.positions[mesh.triangles],
    )
    drawn = np.zeros(alpha.shape)
    for axis in (0, 1):
        for own, shown in _cards_along(corners, roots, axis):
            _draw(drawn, blades[shown], corners[own].reshape(-1, 3), uvs[own].reshape(-1, 2), axis, period)
    block = _block_for(blades, float(np.ptp(corners[..., :2], axis=(0, 1)).max()) / alpha.shape[1])
    model, surplus = sources.main, block_means(alpha - drawn, block)
    if model and any(cuts_out(node) for each in model.materials() for node in used_nodes(each, model.engine)):
        surplus = surplus.clip(0) if alpha.any() else surplus
    error = float(abs(surplus).sum() / (block_means(drawn, block).sum() + (BLOCK / block) ** 2))
    return at_most(
        "cards", "their coverage differs from that of the blades that they stand for by a share of", error, 0.3
    )


def _block_for(blades: Array, texel: float) -> int:
    """Few samples hit a blade that is under half a texel wide. A block must hold as many hits, or chance decides."""
    some = blades[probed(len(blades))]
    areas, lengths = triangle_areas(some), np.linalg.norm(edge_vectors(some), axis=2).max(axis=1)
    width = 2 * areas.sum() / lengths.sum()
    return round(BLOCK * float(np.clip(0.5 * texel / width, 1, 64)) ** 0.5)


def _draw(drawn: Array, blades: Array, points: Array, uvs: Array, axis: int, period: float) -> None:
    """Into the texels of one card, which are found from its corners' places and UVs."""
    rows, columns = drawn.shape
    across = max(COLUMNS // columns, FINER)
    first, end = (
        int(np.clip(each, 0, rows)) for each in ((1 - uvs[:, 1].max()) * rows, (1 - uvs[:, 1].min()) * rows + 2)
    )
    us, vs = (
        (np.arange(columns * across) + 0.5) / across / columns,
        1 - (np.arange(first * FINER, end * FINER) + 0.5) / FINER / rows,
    )
    xs, ys = (
        np.polyval(np.polyfit(uvs[:, k], points[:, along], 1), each) for k, along, each in ((0, axis, us), (1, 2, vs))
    )
    shifts = np.array(sorted({-period, 0.0, period}))[:, None]
    axes = np.tile(np.eye(3)[[axis, 2, 1 - axis]], (len(shifts), 1, 1))
    views = Views(Sphere(np.zeros(3), 1.0), axes, xs + shifts, ys + 0 * shifts)
    drawn[first:end] += silhouettes(blades, views).any(axis=0).reshape(-1, FINER, columns, across).mean(axis=(1, 3))
