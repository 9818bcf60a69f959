"""Holds the march to a ball's analytic transmittance and to brute force, and the cloud to its source."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import for_target
from ...core.domes import sphere_mesh
from ...core.findings import Finding, at_most
from ...core.flipbook import Flipbook
from ...core.noise import read_tile
from ...core.padding import grown
from ...core.raster import silhouettes
from ...core.sphere import Sphere
from ...core.texture import Texture
from ...core.views import Views, axes_toward
from ..common.winds.comparing import differences
from ..declaration import Sources
from ..stored import Stored
from .bake import boxed, source_triangles, with_card
from .billboards import Ring
from .density import cloud_density, edge_width
from .grid import Grid, as_voxels
from .settings import Settings
from .solid import THINNEST
from .texels import WISPS, packed, volume_texture, wisps_texture
from .viewing import Viewer

TOWARD = normalized(np.array([0.48, -0.8, 0.36]))
BALL_VOXELS, BALL_DEPTH = 48, 2.0
BALL_ERROR, MARCH_ERROR, SHAPE_ERROR, BYTE_ERROR = 0.03, 0.03, 0.1, 0.5
CHANNELS = ("density", "sun", "sky", "clearance")


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    settings, triangles = stored.settings, source_triangles(sources, stored.seed)
    grid = Grid.around(triangles, settings)
    density = cloud_density(triangles, grid, settings, stored.seed)
    ring = Ring.around(density, grid, settings) if settings.billboards else None
    findings = list(differences(stored, with_card(boxed(grid, settings), ring) if ring else boxed(grid, settings)))
    findings.append(_sizes(stored, {"volume": grid.book, "wisps": WISPS} | ({"pictures": ring.book} if ring else {})))
    yield from findings
    if not all(each.passed for each in findings):
        return
    textures, viewer = stored.baked.textures, Viewer(stored.baked, settings, stored.target)
    yield _same("wisps", textures["wisps"].pixels, wisps_texture(stored.seed).pixels)
    found, made = (
        grid.book.take(each.pixels, 0) for each in (textures["volume"], volume_texture(density, grid, settings))
    )
    yield from (_same(name, found[..., at], made[..., at]) for at, name in enumerate(CHANNELS))
    if ring:
        chosen = sorted({0, ring.book.frames * 2 // 3})
        kept = np.array([ring.book.take(textures["pictures"].pixels, each)[0] for each in chosen])
        yield _same("billboards", kept, np.array([ring.picture(viewer, each) for each in chosen]))
    stored_density = as_voxels(found)[..., 0] / np.float32(255)
    yield _shape(stored_density, triangles, grid, settings)
    yield _march(viewer, stored_density, grid, settings)
    yield at_most("ball", "a ball's transmittance is off the analytic one by", ball_error(stored, grid), BALL_ERROR)


def ball_error(stored: Stored, grid: Grid) -> float:
    """A ball as wide as the source is baked with no noise, and marched with this bake's extinction, thinned.

    Gives the largest error of the rays within nine tenths of its radius. Beyond, its soft edge is meant to show.
    """
    settings = replace(stored.settings, size=BALL_VOXELS, erosion=0.0, softness=0.0)
    radius, values = grid.span * grid.voxel / 2, stored.baked.shader
    ball = sphere_mesh(radius)
    own = Grid.around(ball.positions[ball.triangles], settings)
    density = cloud_density(ball.positions[ball.triangles], own, settings, stored.seed)
    baked = replace(boxed(own, settings), textures={"volume": packed(density, density, density, own)})
    baked = for_target(
        replace(baked, textures=baked.textures | {"wisps": stored.baked.textures["wisps"]}), stored.target
    )
    baked.shader["box_extinction"] = values["box_extinction"] / values["box_voxel"] * baked.shader["box_voxel"]
    shares, turns = np.linspace(0, 0.9, 200), np.arange(200) * 2.4
    offsets = (np.column_stack([np.cos(turns), np.sin(turns)]) * shares[:, None]) @ axes_toward(TOWARD[None])[0, :2]
    viewer = Viewer(baked, settings, stored.target)
    alpha = viewer.from_afar(
        (offsets - 3 * TOWARD) * radius, TOWARD, erode=0.0, thickness=BALL_DEPTH / settings.density
    )[:, 3]
    return float(np.abs(1 - alpha - np.exp(-BALL_DEPTH * np.sqrt(1 - shares**2))).max())


def _sizes(stored: Stored, books: dict[str, Flipbook]) -> Finding:
    for role, book in books.items():
        texture: Texture | None = stored.baked.textures.get(role)
        if not texture or texture.pixels.shape != (*book.size[::-1], 1 if role == "wisps" else 4):
            return Finding(
                "sizes", False, f"{role} is not the {book.size[0]}x{book.size[1]} flipbook that it should be"
            )
    return Finding("sizes", True, "each flipbook has the size of its cells")


def _same(name: str, found: Array, made: Array) -> Finding:
    error = float(np.abs(found.astype(np.int16) - made).mean())
    return at_most(name, "its mean difference from what the source gives, in bytes, is", error, BYTE_ERROR)


def _shape(density: Array, triangles: Array, grid: Grid, settings: Settings) -> Finding:
    """Along each axis, the cloud must cover the source's outline as far as the noise lets it."""
    slack = int((0.6 * settings.erosion * settings.billow_size + THINNEST) * grid.span + edge_width(grid, settings))
    worst = max(_bare_share(density, (triangles - grid.corner) / grid.voxel, axis, slack) for axis in range(3))
    return at_most("shape", "the share of the source's outline with no cloud near it is", worst, SHAPE_ERROR)


def _bare_share(density: Array, triangles: Array, axis: int, slack: int) -> float:
    """The triangles and the slack are in voxels."""
    side, (rows, columns) = max(density.shape), (each for each in range(3) if each != axis)
    centers: Array = ((np.arange(side) + 0.5) * 2 / side - 1)[None]
    views = Views(Sphere(np.full(3, side / 2), side / 2), np.eye(3)[[columns, rows, axis]][None], centers, centers)
    outline = silhouettes(triangles, views)[0, : density.shape[rows], : density.shape[columns]]
    bare = outline & ~grown(density.max(axis=axis) > 0.4, slack)
    return float(np.count_nonzero(bare) / max(np.count_nonzero(outline), 1))


def _march(viewer: Viewer, density: Array, grid: Grid, settings: Settings) -> Finding:
    """Its leaps against even steps of half a voxel, through the cloud thinned until its depth shows."""
    inside = np.argwhere(density[::2, ::2, ::2] > 0) * 2.0
    if not len(inside):
        return Finding("march", False, "the volume holds no cloud")
    places, reach = np.random.default_rng(0).choice(inside, 256), float(np.linalg.norm(grid.shape))
    points = np.clip(places[:, None] + np.arange(-reach, reach, 0.5)[:, None] * TOWARD, 0, np.array(grid.shape) - 1)
    depths = read_tile(density, *np.moveaxis(points, -1, 0)).sum(axis=1) * 0.5
    thinning = BALL_DEPTH / depths.max()
    ends = grid.corner + (places + 0.5 - reach * TOWARD) * grid.voxel
    alpha = viewer.from_afar(ends, TOWARD, erode=0.0, thickness=thinning * grid.span / settings.density)[:, 3]
    error = float(np.abs(1 - alpha - np.exp(-depths * thinning)).mean())
    return at_most("march", "its transmittance is off that of brute force by", error, MARCH_ERROR)
