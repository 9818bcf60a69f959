"""From any mesh to a cloud's density and light, its box, and its billboards."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, Length, Point
from ...core.errors import InputError
from ...core.flipbook import SAMPLING
from ...core.mesh import Mesh, halved
from ...core.texture import Texture
from ..declaration import Run, Sources
from .billboards import Ring
from .density import cloud_density
from .grid import Grid
from .heap import heap_triangles
from .settings import Settings
from .texels import WISPS, to_sun, volume_texture, wisps_texture
from .viewing import Viewer

BOX_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
MOST_PICTURE_TEXELS = 1 << 24
"""Each is a ray march in numpy."""


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    _require_few_pictures(settings)
    triangles = source_triangles(sources, run.seed)
    grid = Grid.around(triangles, settings)
    ends = (0.15, 0.35) if settings.billboards else (0.45, 1.0)
    run.progress.step(0.0, ends[0], "Shaping the cloud")
    density = cloud_density(triangles, grid, settings, run.seed)
    run.progress.step(*ends, "Lighting it")
    baked = replace(
        boxed(grid, settings),
        textures={"volume": volume_texture(density, grid, settings), "wisps": wisps_texture(run.seed)},
        metrics=dict(zip(("voxels_x", "voxels_y", "voxels_z"), grid.shape, strict=True))
        | {"voxel": grid.voxel, "filled": float(density.mean()), "billboards": settings.billboards},
    )
    if not settings.billboards:
        return baked
    ring, viewer = Ring.around(density, grid, settings), Viewer.of(baked, settings)
    pixels, progress = ring.book.blank(4, np.uint8), run.progress.step(ends[1], 1.0, "Taking pictures")
    for index in range(settings.billboards):
        ring.book.put(pixels, index, ring.picture(viewer, index))
        progress.report((index + 1) / settings.billboards)
    return replace(with_card(baked, ring), textures=baked.textures | {"pictures": Texture(pixels, sampling=SAMPLING)})


def source_triangles(sources: Sources, seed: int) -> Array:
    return np.concatenate(list(sources.main.triangles())) if sources.main else heap_triangles(seed)


def boxed(grid: Grid, settings: Settings) -> Baked:
    """The box, and what the march needs to know besides its textures."""
    corners, triangles = grid.corner + np.indices((2, 2, 2)).reshape(3, -1).T * grid.extent, halved(BOX_FACES)
    normals = np.repeat(np.kron(np.eye(3), [[-1], [1]]), 6, axis=0).reshape(-1, 3, 3).astype(np.float32)
    values = {
        "box_corner": Point(grid.corner),
        "box_voxel": Length(grid.voxel),
        "box_extinction": settings.density / grid.span,
        "to_sun": to_sun(settings),
    }
    mesh = Mesh(corners, triangles, normals=normals)
    return Baked(meshes={"mesh": mesh}, shader=values | grid.book.values("volume") | WISPS.values("wisps"))


def with_card(baked: Baked, ring: Ring) -> Baked:
    card = ring.card()
    return replace(baked, meshes=baked.meshes | card.meshes, shader=baked.shader | card.shader)


def _require_few_pictures(settings: Settings) -> None:
    """Within this, they also fit every target's largest texture."""
    if (texels := settings.billboards * settings.billboard_size**2) > MOST_PICTURE_TEXELS:
        raise InputError(
            f"{settings.billboards} billboards of {settings.billboard_size}² are {texels:,} texels, and the limit is "
            f"{MOST_PICTURE_TEXELS:,}. Lower --billboards or --billboard-size."
        )
