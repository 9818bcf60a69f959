"""A material is a surface function, and perhaps a vertex function. One wrapper per engine runs any of them.

A parameter is bound by its name: to a standard input, a control, one of the bake's `shader` values or `channels`,
or, for a sampler called ROLE or ROLE_map, to the texture of that role or one of the user's. Unless the table says
otherwise, everything is in the exported mesh's space, in the target's axes and unit.

| Standard input | Stage | |
|---|---|---|
| `position` | both | In the vertex stage, as stored; in the surface stage, as moved |
| `normal`, `tangent` | both | Of unit length. The tangent points to the right in the first UVs' image |
| `bitangent` | both | Points up the image, as a normal map's green does |
| `eye` | both | (the camera's position, 1), or (the direction towards an orthographic camera, 0) |
| `vertex_color`, `vertex_alpha` | both | Linear, and white and 1 where there is none |
| `time` | both | In seconds |
| `placement` | both | The mesh's axes and origin, in the world |
| `viewer` | both | The main camera's position in the world, also in a shadow pass |
| `view` | both | The camera's right, up and backward directions, each one unit of the world long |
| `lens` | both | (Half width, half height) of the picture at depth 1, then near and far, in the world's unit |
| `shadow_pass` | vertex | 1 while an engine that cannot write depth draws its shadow maps, else 0 |
| `uv` | surface | The first UVs, with (0, 0) at the image's top left |
| `uv_dx`, `uv_dy` | surface | Their change over a pixel. Nodes cannot know it, and give 0 |
| `pixel` | surface | Its column and row on the screen, from any corner. Nodes take it from the bindings |
| `pixel_size` | surface | A pixel's width at the surface. Nodes give 0 |
| `to_light` | surface | The direction towards the main light |

The target fixes `axes` (Blender's X, Y and Z), `units_per_metre`, `v_up` (1 where a UV channel counts V from the
bottom), `green_up` (1 where normal maps have green up, else -1) and `switches_grow` (1 where the distances of levels
follow a copy's size). A skinned mesh is posed before the vertex stage.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from ..core.targets import Target
from ..core.texture import Content, Sampling
from .functions import Function, shader
from .language import Float, Value, Vec3, dot, vec3

SUN_OCCLUSION = 0.7
"""How much baked occlusion darkens direct light. It stands in for the shadows that a model casts on itself."""
SHADOW_FLOOR = 0.3
"""The colour that is left at no `sunlight`, where a material cannot shade one light alone."""
LIVE_INPUTS = (
    *("position", "normal", "tangent", "eye", "time", "viewer", "shadow_pass"),
    *("placement_x", "placement_y", "placement_z", "placement_origin", "view_x", "view_y", "view_z", "lens"),
    *("bitangent", "uv", "uv_dx", "uv_dy", "pixel", "pixel_size", "vertex_color", "vertex_alpha", "to_light"),
)
"""The standard inputs that an engine supplies as it draws. A sampler is never one, whatever its name."""


class Axes(NamedTuple):
    x: Vec3
    y: Vec3
    z: Vec3


class Placement(NamedTuple):
    x: Vec3
    y: Vec3
    z: Vec3
    origin: Vec3


class Vertex(NamedTuple):
    position: Vec3
    normal: Vec3
    tangent: Vec3


class Surface(NamedTuple):
    color: Vec3
    alpha: Float
    """The pixel is drawn where this reaches ALPHA_CUT."""
    normal: Vec3
    point: Vec3
    """Where the surface really is. Unless it is `position` itself, engines that can will write its depth."""
    occlusion: Float
    sunlight: Float
    """The share of the main light that the surface's own relief lets through."""
    roughness: Float
    metallic: Float
    translucency: Float
    emission: Vec3


class Paint(NamedTuple):
    """A surface that no light of the engine's falls on."""

    color: Vec3
    """Linear, and it may pass 1."""
    alpha: Float


class Blend(StrEnum):
    CUT = "cut"
    """Opaque where alpha reaches ALPHA_CUT."""
    ALPHA = "alpha"
    """Over what is behind it, by its straight alpha."""
    MULTIPLY = "multiply"
    """A Paint whose colour tints what is behind it."""


class Faces(StrEnum):
    BOTH = "both"
    FRONT = "front"
    BACK = "back"


@dataclass(frozen=True)
class Control:
    """A value that the game or the artist sets at run time."""

    default: float | tuple[float, ...]
    help: str


@dataclass(frozen=True)
class OwnMap:
    """A texture that is not baked, and that the user assigns. Until then it is white, or a flat normal."""

    content: Content = Content.COLOR
    sampling: Sampling = Sampling(wrap=True)
    stand_in: str = ""
    """The role of a baked texture that engines start with. It may be the user's text, so no shader can name it."""


@dataclass(frozen=True)
class Material:
    vertex: Function[..., Vec3] | Function[..., Vertex] | None
    """Gives the vertex's new position, or all of it."""
    surface: Function[..., Surface] | Function[..., Paint]
    controls: Mapping[str, Control] = field(default_factory=dict)
    own_maps: Mapping[str, OwnMap] = field(default_factory=dict)
    library: tuple[Function, ...] = ()
    """Written into the engine's file too, for the user's own materials."""
    faces_eye: bool = False
    """The vertex function turns a flat card squarely to the eye."""
    shadows_only: bool = False
    """Its mesh casts shadows, and is not seen."""
    lookups: Mapping[str, Function] = field(default_factory=dict)
    """For the user's own shaders, by the name that engines get. Each has one result. Its constants, controls and
    samplers are bound, and its other parameters are the caller's."""
    blend: Blend = Blend.CUT
    faces: Faces = Faces.BOTH
    """Those that are drawn."""
    casts_shadows: bool = True
    takes_fog: bool = True
    """False for what lies beyond the engine's fog, as a sky does."""
    others: Mapping[str, "Material"] = field(default_factory=dict)
    """Further materials of the bake, each in a file of the role NAME_shader. The mesh of the role NAME wears it."""
    is_second_pass: bool = False
    """One of `others` that draws `mesh` once more."""

    @property
    def stages(self) -> list[Function]:
        return [self.vertex, self.surface] if self.vertex else [self.surface]

    @property
    def functions(self) -> list[Function]:
        """All that its file holds, but for their callees."""
        return [*self.stages, *self.library, *self.lookups.values()]

    @property
    def parameters(self) -> list[Value]:
        return [parameter for stage in self.stages for parameter in stage.parameters]

    @property
    def wears_source(self) -> bool:
        """Each of a mesh's own materials lends it its colour map, and the controls that `scene/swatches.py` notes."""
        return "color" in self.own_maps and "tint" in self.controls

    @property
    def by_file(self) -> dict[str, "Material"]:
        """This and its `others`, by the roles of their files."""
        return {"shader": self} | {f"{name}_shader": each for name, each in self.others.items()}

    @property
    def second_passes(self) -> list[str]:
        """The roles of their files."""
        return [f"{name}_shader" for name, each in self.others.items() if each.is_second_pass]

    @property
    def is_lit(self) -> bool:
        return self.surface.result_type is Surface

    @property
    def shades_sun(self) -> bool:
        return self.is_lit and self.surface.results["sunlight"].op != "constant"

    @property
    def writes_depth(self) -> bool:
        return self.is_lit and self.surface.results["point"].op != "parameter"


def role_of(sampler: Value) -> str:
    return sampler.detail.removesuffix("_map")


@shader
def to_blender_axes(vector: Vec3, axes: Axes) -> Vec3:
    """From the mesh's axes to Z up."""
    return vec3(dot(vector, axes.x), dot(vector, axes.y), dot(vector, axes.z))


@shader
def to_mesh_axes(vector: Vec3, axes: Axes) -> Vec3:
    """From Z up to the mesh's axes."""
    return axes.x * vector.x + axes.y * vector.y + axes.z * vector.z


def constants(target: Target, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """All that a material takes and that is fixed once it is baked."""
    conventions = target.conventions
    return {
        **{f"axes_{name}": image for name, image in zip("xyz", conventions.axes, strict=True)},
        "units_per_metre": float(conventions.units_per_metre),
        "v_up": float(conventions.v_up),
        "green_up": 1.0 if conventions.green_up else -1.0,
        "switches_grow": float(conventions.switches_grow),
        **parameters,
    }
