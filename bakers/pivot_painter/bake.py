"""From a model to its mesh with pivot data, in textures or in UVs."""

from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, require_halves
from ...core.errors import InputError
from ...core.mesh import Mesh
from ...core.targets import Target
from ...core.vertex_data import Coordinates, first_free_uv
from ...scene.merge import merged
from ...scene.model import Model
from ...shading.library.pivots import LEVELS
from ..common.plants.hierarchy import skeleton_of
from ..common.plants.motion import Motion, motion_of
from ..common.plants.skeleton import Skeleton
from ..common.plants.storing import WindData, at_corners, for_uvs, height_of, in_uvs, reach_of
from ..declaration import Run
from .settings import Settings, Storage
from .stiffening import stiffened
from .textures import MOST_ELEMENTS, pivot_textures, texel_centers

TEXTURE_UVS = 2


def bake(model: Model, settings: Settings, run: Run) -> Baked:
    run.progress.step(0.0, 0.3, "Merging")
    source = merged(model)
    if settings.storage == Storage.TEXTURES:
        require_halves(source.mesh.positions, run.target)
        first_free_uv(source.mesh, TEXTURE_UVS, run.target)
    run.progress.step(0.3, 1.0, "Finding parts")
    return stored_as(source.mesh, skeleton_of(model, source, settings.hierarchy), settings, run.seed, run.target)


def stored_as(mesh: Mesh, found: Skeleton, settings: Settings, seed: int, target: Target) -> Baked:
    in_textures = settings.storage == Storage.TEXTURES
    skeleton = (found.limited(LEVELS) if in_textures else for_uvs(mesh, found)).ordered()
    motion, randoms = motion_of(mesh, skeleton), np.random.default_rng(seed).random(skeleton.count)
    wind = (
        _in_textures(mesh, skeleton, motion, randoms, settings, target)
        if in_textures
        else in_uvs(mesh, skeleton, motion, randoms)
    )
    return Baked(
        wind.textures,
        meshes={"mesh": replace(mesh, reach=wind.reach)},
        shader=wind.shader,
        vertex_data={"mesh": wind.vertex_data},
        metrics={
            "elements": skeleton.count,
            "plants": int((skeleton.levels == 0).sum()),
            "levels": int(skeleton.levels.max()) + 1,
            "riding_parts": found.count - skeleton.count,
        },
    )


def _in_textures(
    mesh: Mesh, skeleton: Skeleton, motion: Motion, randoms: Array, settings: Settings, target: Target
) -> WindData:
    if skeleton.count > MOST_ELEMENTS:
        raise InputError(
            f"It has {skeleton.count:,} parts, and Pivot Painter's textures hold {MOST_ELEMENTS:,}. "
            "Use --storage uvs, which has no limit."
        )
    require_halves(motion.lengths, target)
    return WindData(
        reach=reach_of(skeleton, motion),
        shader={"height": height_of(mesh)},
        textures=pivot_textures(mesh, skeleton, stiffened(mesh, skeleton, motion), randoms, settings, target),
        vertex_data={
            "element": Coordinates(at_corners(texel_centers(skeleton.count), skeleton)),
            "sway": motion.sway,
            "random": at_corners(randoms, skeleton),
        },
    )
