"""Bakes colour, normal and mask maps for low meshes that share one atlas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ....core.arrays import Array, blocks, distinct_rows, dots, in_threads, normalized
from ....core.channels import ALPHA_CUT, Channel
from ....core.errors import InputError
from ....core.mesh import Mesh
from ....core.occlusion import openness
from ....core.padding import padded
from ....core.raster import depth_maps
from ....core.rays import Hits, Rays
from ....core.sample_pattern import even_pattern
from ....core.targets import Target
from ....core.texture import Content, Texture, to_bytes, to_floats, to_srgb
from ....core.views import Views, spread_directions
from ....scene.model import Model
from ...declaration import Run
from .alpha_cut import holes, overhangs_of_slab
from .cage import rays_onto, sampled
from .cells import Cells
from .gauge import tree_of
from .subject import thinned
from .texels import Points, texel_width, texels_of

CHANNELS = (Channel.COLOR, Channel.NORMAL, Channel.POSITION, Channel.ROUGHNESS, Channel.METALLIC)
SAMPLES = 4
TEXELS_AT_ONCE = 1 << 16
MAPS = ("color", "normal", "mask")
OCCLUSION_VIEWS, OCCLUSION_SIDE = 32, 56
SHALLOW = 0.07
"""As a share of the diagonal. A hit this near is the texel's own surface."""
DEEP = 0.2
"""As a share of the diagonal. Under a doorway, a face looks up at an arch that is at least this far."""
Occluder = Callable[[Array, Array], Array]
"""Gives the open share of the hemisphere at some points, with these normals."""


@dataclass(frozen=True)
class Piece:
    """A low mesh's texels, and its source."""

    points: Points
    places: Array
    source: Array
    rays: Rays

    @property
    def size(self) -> float:
        return float(np.linalg.norm(np.ptp(self.source, axis=(0, 1))))

    @property
    def bounds(self) -> Array:
        points = np.concatenate([self.source.reshape(-1, 3), self.rays.origins])
        return np.array([points.min(axis=0), points.max(axis=0)])


def baked_maps(pairs: Sequence[tuple[Mesh, Model]], size: int, run: Run, cut_out: bool = True) -> dict[str, Texture]:
    """Each mesh is in its own model's bake space, and sees only that model. Call it inside `scratch_data`.

    The colour has an alpha only if something is cut out. The mask holds occlusion, roughness and metallic.
    """
    pieces = [piece_of(mesh, thinned(np.concatenate(list(model.triangles()))), size) for mesh, model in pairs]
    cells = Cells([model for _, model in pairs], np.array([piece.bounds for piece in pieces]), CHANNELS, run.seed)
    return maps_of(pieces, cells, size, run, cut_out)


def piece_of(mesh: Mesh, source: Array, size: int) -> Piece:
    points, places = texels_of(mesh, size)
    return Piece(points, places, source, rays_onto(points, sampled(source), texel_width(mesh, size)))


def maps_of(pieces: Sequence[Piece], cells: Cells, size: int, run: Run, cut_out: bool) -> dict[str, Texture]:
    texels, weights = _unpadded(pieces, cells, size, run, cut_out)
    is_mapped = np.zeros_like(weights)
    for piece in pieces:
        is_mapped.put(piece.places, 1)

    def filled(channels: slice, known: Array) -> Array:
        return to_bytes(padded(to_floats(texels[..., channels]), known))

    color, normal, mask = (filled(slice(first, first + 3), weights) for first in (0, 3, 6))
    if texels[..., 9].min() < 255 * ALPHA_CUT:
        color = np.dstack([color, filled(slice(9, 10), is_mapped)])
    textures = Texture(color, Content.COLOR), Texture(normal, Content.TANGENT_NORMAL), Texture(mask)
    return dict(zip(MAPS, textures, strict=True))


def _unpadded(pieces: Sequence[Piece], cells: Cells, size: int, run: Run, cut_out: bool) -> tuple[Array, Array]:
    """An image of bytes: colour, normal, mask and alpha. And how much of each texel found the source."""
    run.progress.report(0.2)
    hits = cells.shoot([piece.rays for piece in pieces], even_pattern(SAMPLES))
    if not any(each.coverage.any() for each in hits):
        raise InputError("Nothing shows on it. Its materials are transparent, or its faces are turned away.")
    run.progress.report(0.6)
    alphas = [
        _alpha(piece, each) if cut_out else np.ones_like(each.coverage)
        for piece, each in zip(pieces, hits, strict=True)
    ]
    overhangs = [_overhangs(*each) for each in zip(pieces, hits, alphas, strict=True)]
    seconds = cells.shoot([rays for _, rays in overhangs], 1)
    texels, weights = np.full((size * size, 10), 255, np.uint8), np.zeros(size * size, np.float32)
    for piece, first, alpha, (chosen, _), second in zip(pieces, hits, alphas, overhangs, seconds, strict=True):
        first.coverage[chosen] = second.coverage
        for channel in CHANNELS:
            first.values[channel][chosen] = second.values[channel]
        first.values[Channel.NORMAL][chosen] = -piece.rays.directions[chosen]
        weights[piece.places], texels[piece.places, 9] = first.coverage, to_bytes(alpha)
    occluders = in_threads(occluder_of, [piece.source for piece in pieces])

    def encode(job: tuple[int, slice]) -> None:
        index, some = job
        piece = pieces[index]
        texels[piece.places[some], :9] = _encoded(piece.points[some], hits[index], some, occluders[index], run.target)

    in_threads(
        encode, [(at, some) for at, each in enumerate(pieces) for some in blocks(len(each.places), TEXELS_AT_ONCE)]
    )
    return texels.reshape(size, size, -1), weights.reshape(size, size)


def _alpha(piece: Piece, hits: Hits) -> Array:
    texel = float(np.linalg.norm(piece.rays.across[0]))
    alpha = np.where(holes(piece.points, hits.coverage < 0.99, piece.source, texel), hits.coverage, 1)
    alpha[overhangs_of_slab(piece.points, piece.source)] = 0
    if (alpha < ALPHA_CUT).sum() < 0.002 * len(alpha):  # A few specks are not worth an alpha test.
        return np.ones_like(alpha)
    # A face across the foot of a doorway would flicker against the floor.
    rise = hits.values[Channel.POSITION][:, 2] - piece.points.positions[:, 2]
    is_deep = (hits.coverage > 0) & (rise > DEEP * piece.size)
    return np.where(is_deep & (piece.rays.directions[:, 2] > 0.95), 0, alpha)


def _overhangs(piece: Piece, hits: Hits, alpha: Array) -> tuple[Array, Rays]:
    """The texels whose rays pass the source by, or graze it far along, and rays from them to the nearest of it."""
    size, positions = piece.size, piece.points.positions
    depths = np.where(hits.coverage > 0, np.linalg.norm(hits.values[Channel.POSITION] - positions, axis=1), np.inf)
    doubtful = np.flatnonzero((depths > SHALLOW * size) & (alpha > 0))
    if not len(doubtful):
        return doubtful, piece.rays[:0]
    tree = tree_of(piece.source)
    # One search serves all the texels in a small cube.
    firsts, cube = distinct_rows(np.round(positions[doubtful] / size * 200).astype(np.int32))
    found = [tree.find_nearest(point)[0] for point in positions[doubtful[firsts]].tolist()]
    offsets = np.array(found)[cube] - positions[doubtful]
    is_beside = np.linalg.norm(offsets, axis=1) < 0.2 * depths[doubtful]
    chosen = doubtful[is_beside]
    # A little past the nearest point, which is often on an edge.
    aims = (
        positions[chosen]
        + offsets[is_beside]
        + 0.01 * size * (normalized(offsets[is_beside]) + piece.rays.directions[chosen])
    )
    origins = positions[chosen] - 0.002 * size * piece.rays.directions[chosen]
    return chosen, Rays(origins, normalized(aims - origins), 0 * origins)


def occluder_of(source: Array) -> Occluder:
    views = Views.around(source.reshape(-1, 3), spread_directions(OCCLUSION_VIEWS), OCCLUSION_SIDE)
    return partial(openness, views, depth_maps(source, views))


def _encoded(points: Points, hits: Hits, some: slice, occluder: Occluder, target: Target) -> Array:
    """Nine bytes for each of some of the hits, which are those of the points."""
    values = {channel: each[some] for channel, each in hits.values.items()}
    normals = normalized(np.where(hits.coverage[some, None] > 0, values[Channel.NORMAL], points.face_normals))
    occlusion = occluder(values[Channel.POSITION], normals)
    # The frame is not square between vertices, so this solves for the normal and does not project it.
    tangent, bitangent, normal = points.frames(target)
    duals = (np.cross(bitangent, normal), np.cross(normal, tangent), np.cross(tangent, bitangent))
    tilt = np.stack([dots(normals, dual) for dual in duals], axis=1)
    tilt *= np.sign(dots(normal, duals[2]))[:, None]
    tilt = normalized(tilt)
    tilt[:, 2] = np.maximum(tilt[:, 2], 0.05)  # Engines rebuild blue, and always as positive.
    parts = (to_srgb(values[Channel.COLOR]), normalized(tilt) / 2 + 0.5, occlusion[:, None])
    return to_bytes(np.hstack([*parts, values[Channel.ROUGHNESS], values[Channel.METALLIC]]))
