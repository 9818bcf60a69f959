"""What surface does this ray hit? One Cycles render answers for a whole batch of rays."""

from collections.abc import Iterable

import bpy
import numpy as np

from ..core.arrays import Array, blocks
from ..core.channels import Channel
from ..core.rays import Hits, Rays
from . import meshes
from .model import Model, world_points
from .portal import RAYS_AT_ONCE, Portal, cycles_scene
from .stand_ins import add_stand_ins
from .surface import reporter

CHECK_SEED = 1 << 30
"""Far from the usual seeds, so that a check does not repeat the bake's own samples."""


class Capture(Portal):
    """A model made ready for rays. Make it inside `scratch_data`."""

    def __init__(self, model: Model, channels: Iterable[Channel], seed: int = 0) -> None:
        # Fixed for good: with persistent data, Blender 4.5 writes AOVs to stale places once their list changes.
        self.channels = tuple(dict.fromkeys(channels))
        ends = [[(axis.min(), axis.max()) for axis in batch.T] for batch in world_points(model.parts)]
        points = np.array([np.min(ends, axis=(0, 2)), np.max(ends, axis=(0, 2))])
        self.center = points.mean(axis=0).astype(np.float32)
        super().__init__(_cycles_scene(model.scene, self.channels), model, points, seed)
        self._add_model(float(np.abs(points).max()))

    def shoot(self, rays: Rays, samples: int | Array) -> Hits:
        """Average over each bundle this many random samples, or those at these places from -0.5 to 0.5."""
        count = len(rays.origins)
        hits = Hits(
            np.empty(count, np.float32), {name: np.empty((count, name.width), np.float32) for name in self.channels}
        )
        for batch in blocks(count, RAYS_AT_ONCE):
            passes = self._means(rays[batch], samples)
            coverage = hits.coverage[batch] = np.clip(passes["Combined"][:, 0], 0.0, 1.0)
            per_hit = 1 / np.maximum(coverage, 1e-6)[:, None]
            for name, values in hits.values.items():
                np.multiply(passes[name][:, : name.width], per_hit, out=values[batch])
        if Channel.POSITION in hits.values:
            hits.values[Channel.POSITION] += (self.center - self.model.origin).astype(np.float32)
            hits.values[Channel.POSITION] *= self.model.scale
        return hits

    def _means(self, rays: Rays, samples: int | Array) -> dict[str, Array]:
        """A render takes a power of two of places, so other counts take several."""
        if not isinstance(samples, np.ndarray) or len(samples).bit_count() == 1:
            return self.trace(rays, samples)
        most = 1 << len(samples).bit_length() - 1
        first, rest = self.trace(rays, samples[:most]), self._means(rays, samples[most:])
        return {
            name: rest[name] + (each - rest[name]) * np.float32(most / len(samples)) for name, each in first.items()
        }

    def _add_model(self, farthest: float) -> None:
        center = tuple(self.center.tolist())
        reporters = {used: reporter(used, self.model.engine, center) for used in self.model.materials()}
        gap = max(1e-5 * self.reach, 5e-7 * farthest)
        copies = add_stand_ins(self.scene.collection, self.model, reporters)
        for mesh, part in {part.mesh: part for part in self.model.parts}.items():
            if any(used and used.use_backface_culling for used in mesh.materials):
                _part_twins(copies[mesh], gap / max(float(np.linalg.norm(part.matrix[:3, :3], 2)), 1e-12))


def _part_twins(mesh: bpy.types.Mesh, gap: float) -> None:
    """Lift faces off their back-to-back twins. A ray that passes a culled face misses one in the same place."""
    lifted = meshes.positions(mesh) + gap * meshes.read(mesh.vertex_normals, "vector", 3)
    meshes.write(mesh.vertices, "co", lifted)


def _cycles_scene(source: bpy.types.Scene, channels: tuple[Channel, ...]) -> bpy.types.Scene:
    scene = cycles_scene("Bakehouse capture", source)
    scene.cycles.max_bounces = 0
    for channel in channels:
        aov = scene.view_layers[0].aovs.add()
        aov.name, aov.type = channel.value, "VALUE" if channel.width == 1 else "COLOR"
    return scene
