"""From a model to its shards and their motion, in either export or both."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked, Point
from ...core.mesh import Mesh
from ...core.targets import Target
from ...core.vertex_data import first_free_uv
from ..declaration import Run, Sources
from .bones import skinned
from .breaking import broken, found_in, tolerance_of
from .dressing import dressed
from .listing import listing_of
from .poses import gaps, parting, reach_of
from .settings import Export, Settings
from .shards import Shards
from .table import coarsest, transform_texture

DATA_UVS = 5
"""The channels that the offset export fills."""


def bake(sources: Sources, settings: Settings, run: Run) -> Baked:
    run.progress.step(0.0, 0.1, "Finding shards")
    found = found_in(sources.main, settings)
    if settings.export != Export.BONES:
        first_free_uv(found.source.mesh, DATA_UVS, run.target)  # To refuse it before the long work.
    shards, poses = broken(found, settings, run.seed, run.progress.step(0.1, 0.9))
    run.progress.step(0.9, 1.0, "Thinning keys")
    tolerance, (mesh, marks) = (
        tolerance_of(settings, shards.size),
        dressed(shards, sources.named.get("inside"), settings),
    )
    parted = parting(gaps(poses, shards.pivots, shards.radii, shards.contacts), shards.size)
    table = coarsest(poses, round(poses.rate / found.motion.fps), shards.radii, tolerance) if found.poses else poses
    meshes, textures, data = dict[str, Mesh](), {}, dict[str, Any]()
    metrics = {
        "shards": shards.count,
        "triangles": len(mesh.triangles),
        "frames": len(table),
        "seconds": poses.duration,
    }
    if settings.export != Export.OFFSET:
        meshes["bones"] = bones = skinned(mesh, shards, poses, parted, table.rate, tolerance)
        data |= {} if marks is None else {"bones": {"edge": marks}}
        clip = bones.skin and bones.skin.clip
        metrics |= {"keys": sum(len(track.rotation.times) for track in clip.tracks)} if clip else {}
    if settings.export != Export.BONES:
        meshes["mesh"] = replace(mesh, reach=reach_of(table, shards.pivots, shards.radii, mesh.positions))
        textures["transforms"] = transform_texture(table, parted[:: round(poses.rate / table.rate)], run.target)
        data["mesh"] = _vertex_data(shards, marks, run.target)
    return Baked(
        textures,
        meshes,
        {"shard_count": float(shards.count), "frame_rate": table.rate, "duration": poses.duration},
        {"edge": ["color.a"]} if shards.edge is not None and marks is None else {},
        metrics,
        data,
        {"shards": listing_of(shards, poses, run.target)},
    )


def _vertex_data(shards: Shards, marks: Array | None, target: Target) -> dict[str, Any]:
    owners = np.repeat(shards.of_triangle[:, None], 3, axis=1)
    return {
        **({} if marks is None else {"edge": marks}),
        "pivot": Point(shards.pivots[owners]),
        "shard": owners,
        "whole_normal": Point(shards.smooth / target.conventions.units_per_metre),
        "seal": Point(shards.seal),
    }
