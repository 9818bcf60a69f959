"""A source model, evaluated as for a render and copied into scratch meshes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Array, blocks
from ..core.baked import Earlier
from ..core.poses import placed_points
from . import meshes
from .materials import engine_of
from .rig import Rig

POINTS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Part:
    """One object or one instance. Parts that share geometry and materials share `mesh`."""

    name: str
    mesh: bpy.types.Mesh
    matrix: Array
    """From the mesh's space to the source file's world."""
    inputs: dict[str, Any]
    """What the part's materials read from its object; see `object_inputs`."""
    parent: int = -1
    """The nearest part above it in the user's hierarchy, or the one that instances it."""
    is_instance: bool = False
    properties: dict[str, float] = field(default_factory=dict)
    """The object's custom properties that are called `bakehouse_NAME`, by NAME."""


@dataclass(frozen=True)
class Piece:
    """What a game destroys as one."""

    name: str
    """No other piece has it."""
    parts: tuple[int, ...]
    family: str
    """For an instance that is known only by its number: its name without that. A deletion renumbers the rest."""
    frame: Array
    """Where the object that instances a family is, in the source file's world."""
    claim: int | None
    """The ID that its objects' property gives it."""
    claimed_as: str
    """The name of the piece that the property was written for, if that is known."""
    holders: tuple[bpy.types.Object, ...]
    """The user's objects that can hold its ID."""


@dataclass(frozen=True)
class Lamp:
    name: str
    data: bpy.types.Light
    matrix: Array
    unseen_by: tuple[str, ...]
    """Kinds of ray, as in an object's `visible_shadow`."""


@dataclass(frozen=True)
class ProbeVolume:
    name: str
    matrix: Array
    """From the cube between -1 and 1 to the source file's world."""
    counts: tuple[int, int, int]
    properties: dict[str, float]


@dataclass(frozen=True)
class Lighting:
    """One scenario."""

    name: str
    lamps: list[Lamp]
    world: bpy.types.World | None
    parts: dict[tuple[str, ...], list[Part]]
    """All that shades or glows, the model included, by the kinds of ray that do not see it."""
    volumes: list[ProbeVolume]
    camera: Array | None
    """Where it is in the source file's world, if there is one and that was asked for."""


@dataclass(frozen=True)
class Model:
    """Parts stay where the source has them, so that materials that read positions stay right.

    Bakers work in bake space: Blender's axes, in metres, about `origin`.
    """

    parts: list[Part]
    origin: Array
    """In the source file's world."""
    scale: float
    """Metres of bake space per unit of the source file."""
    scene: bpy.types.Scene
    """The user's. It is only to be read."""
    earlier: Earlier | None = None
    """The bake whose mesh this is, with all its UV channels. Its pivots are in the source file's world."""
    lightings: tuple[Lighting, ...] = field(default=(), kw_only=True)
    """Only for a kind that is lit, whose model may have no parts."""
    pieces: list[Piece] = field(default_factory=list)
    """In order of name. Like `last_lods`, only where it was extracted as pieces."""
    last_lods: dict[bpy.types.Mesh, Part] = field(default_factory=dict)
    """The artist's own, by a part's mesh. Their matrices lead to that mesh's space."""
    rig: Rig | None = None
    """Only where it was read in its rest pose, and has bones or shape keys."""

    @property
    def engine(self) -> str:
        return engine_of(self.scene)

    def points(self) -> Array:
        """Every vertex that a face uses, in bake space."""
        return np.concatenate([(points - self.origin) * self.scale for points in world_points(self.parts)])

    def triangles(self) -> Iterator[Array]:
        """Batches of (count, 3, 3), in bake space."""
        for corners in _placed(self.parts, meshes.triangle_corners):
            yield (corners.reshape(-1, 3, 3) - self.origin) * self.scale

    def place(self) -> Array:
        """The 4x4 matrix from bake space to the source file's world."""
        matrix = np.diag([1 / self.scale] * 3 + [1.0])
        matrix[:3, 3] = self.origin
        return matrix

    def to_world(self, points: Array) -> Array:
        return points / self.scale + self.origin

    def meshes(self) -> list[bpy.types.Mesh]:
        return list(dict.fromkeys(part.mesh for part in self.parts))

    def materials(self) -> list[bpy.types.Material | None]:
        """None stands for an empty slot."""
        return list(dict.fromkeys(material for mesh in self.meshes() for material in mesh.materials))


def world_points(parts: list[Part]) -> Iterator[Array]:
    """The vertices that the parts' faces use, in the source file's world, in batches."""
    return _placed(parts, meshes.surface_points)


def _placed(parts: list[Part], points_of: Callable[[bpy.types.Mesh], Array]) -> Iterator[Array]:
    """Each distinct mesh is read once, and placed in doubles."""
    placements: dict[bpy.types.Mesh, list[Array]] = {}
    for part in parts:
        placements.setdefault(part.mesh, []).append(part.matrix)
    for mesh, placed in placements.items():
        points = points_of(mesh)
        for batch in blocks(len(placed), max(POINTS_AT_ONCE // len(points), 1)):
            yield placed_points(points, np.array(placed[batch])).reshape(-1, 3)
