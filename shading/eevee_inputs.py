"""A material's inputs as EEVEE nodes, for a mesh in Blender's axes and in metres."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import bpy

from ..core.baked import blender_matrix
from ..core.targets import Target
from ..core.vertex_data import place_of
from ..scene import versions
from ..scene.nodes import Input, Nodes, Socket
from .backends.nodes import Groups, Wires
from .functions import Function
from .language import Sampler, Value
from .material import Material, constants, role_of

REST_POSITION = "bakehouse_rest"
"""An attribute with each vertex's stored position. EEVEE's own is the moved one once it shades."""
WIDE_LENS = (1.0, 0.75, 0.1, 1000.0)
"""For a preview that follows no camera: wider than a viewport's default, with its far plane. In metres."""


@dataclass(frozen=True)
class Bindings:
    """What a bake and its preview give a material."""

    target: Target
    values: Mapping[str, Any]
    """Numbers by name. One may be a function that takes Nodes, and gives a socket or Wires.

    A control that is left out has its default. `sun_direction` is in Blender's world.
    """
    images: Mapping[str, bpy.types.Image]
    channels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    uv_names: Sequence[str] = ()
    """The mesh's, in order."""
    world_scale: float = 1.0
    """Metres in a unit of Blender's world."""
    has_colors: bool = False
    """Whether the mesh has vertex colours. Nodes read a missing layer as black."""


class Inputs:
    """Adds the nodes for an input when a function first asks for it."""

    def __init__(self, nodes: Nodes, groups: Groups, material: Material, bindings: Bindings) -> None:
        self.nodes, self.groups, self.bindings = nodes, groups, bindings
        defaults = {name: control.default for name, control in material.controls.items()}
        self.known: dict[str, Any] = constants(bindings.target, defaults | dict(bindings.values))
        self.from_mesh = blender_matrix(bindings.target)
        self.unit = bindings.target.conventions.units_per_metre

    def call(self, function: Function, **given: Input) -> dict[str, Wires]:
        arguments = [self._bound(parameter, given) for parameter in function.parameters]
        return self.groups.call_with(self.nodes, function, arguments)

    def call_surface(self, material: Material) -> dict[str, Wires]:
        """In Blender 4's shadow passes, only the vertex stage knows which light it draws for.

        The surface stage gets the camera of whichever light came first, and the world always has a sun of its own. So
        there a card looks along its own normal, and a surface that knows the main light looks towards that.
        """
        follows_sun = "sun_direction" in self.known and not versions.SHADOWS_KNOW_THEIR_LIGHT
        if not (material.faces_eye or follows_sun):
            return self.call(material.surface)
        nodes, standard = self.nodes, self._standard()
        (eye, is_point), in_shadow = self._eye(), standard["shadow_pass"]()
        to_light = self.mesh_normal(self.geometry["True Normal"]) if material.faces_eye else standard["to_light"]()
        seen_from: Any = nodes.mix(in_shadow, eye, to_light), nodes.math("GREATER_THAN", is_point, in_shadow)
        return self.call(material.surface, eye=seen_from)

    def to_target(self, vector: Input, scale: float = 1.0) -> Socket:
        """From Blender's axes to the target's."""
        return self._times(vector, self.from_mesh * self.unit * scale)

    def to_blender(self, vector: Input, scale: float = 1.0) -> Socket:
        return self._times(vector, self.from_mesh.T * self.unit * scale)

    def transform(self, vector: Input, kind: str, source: str, destination: str) -> Socket:
        return self.nodes.value(
            "VectorTransform", vector, vector_type=kind, convert_from=source, convert_to=destination
        )

    def mesh_normal(self, world_normal: Input) -> Socket:
        return self.to_target(self._carried_normal(world_normal, "OBJECT", "WORLD"))

    def world_normal(self, mesh_normal: Input) -> Socket:
        return self._carried_normal(self.to_blender(mesh_normal), "WORLD", "OBJECT")

    def offset_to(self, position: Input) -> Socket:
        """What the Displacement output takes, to move the vertex to a position in the mesh's space."""
        moved = self.transform(self.to_blender(position, 1 / self.unit), "POINT", "OBJECT", "WORLD")
        return self.nodes.vector("SUBTRACT", moved, self.geometry["Position"])

    def rest_position(self) -> Socket:
        return self.to_target(self.nodes.add("Attribute", attribute_name=REST_POSITION).outputs["Vector"], self.unit)

    @cached_property
    def geometry(self) -> Any:
        return self.nodes.add("NewGeometry").outputs

    def _bound(self, parameter: Value, given: Mapping[str, Input]) -> Any:
        name = parameter.detail
        if isinstance(parameter, Sampler):
            return self.bindings.images[role_of(parameter)]
        if name in given:
            return given[name]
        if name not in self.known:
            self.known[name] = self._channel(name) if name in self.bindings.channels else self._standard()[name]()
        elif callable(self.known[name]):
            self.known[name] = self.known[name](self.nodes)
        return self.known[name]

    def _standard(self) -> dict[str, Callable[[], Any]]:
        nodes = self.nodes

        def placed(axis: Any, kind: str = "VECTOR", scale: float = 1.0) -> Socket:
            return self.to_target(
                self.transform(tuple(axis), kind, "OBJECT", "WORLD"), scale * self.bindings.world_scale
            )

        def direction(world: Input) -> Socket:
            return nodes.vector("NORMALIZE", self.to_target(self.transform(world, "VECTOR", "WORLD", "OBJECT")))

        def viewed(axis: Any) -> Socket:
            world = nodes.vector("NORMALIZE", self.transform(axis, "VECTOR", "CAMERA", "WORLD"))
            return self.to_target(self.transform(world, "VECTOR", "WORLD", "OBJECT"), 1 / self.bindings.world_scale)

        x, y, z = self.from_mesh * self.unit
        return {
            "position": lambda: self.to_target(
                self.transform(self.geometry["Position"], "POINT", "WORLD", "OBJECT"), self.unit
            ),
            "normal": lambda: self.mesh_normal(self.geometry["Normal"]),
            "tangent": lambda: direction(self._tangent_axis((1.0, 0.5, 0.5))),
            "bitangent": lambda: direction(self._tangent_axis((0.5, 1.0, 0.5))),
            "eye": self._eye,
            "placement_x": lambda: placed(x),
            "placement_y": lambda: placed(y),
            "placement_z": lambda: placed(z),
            "placement_origin": lambda: placed((0, 0, 0), "POINT", self.unit),
            "view_x": lambda: viewed((1, 0, 0)),
            "view_y": lambda: viewed((0, 1, 0)),
            "view_z": lambda: viewed((0, 0, -1)),  # The nodes' camera looks along +Z.
            "lens": lambda: (*WIDE_LENS[:2], *(each * self.unit for each in WIDE_LENS[2:])),
            "shadow_pass": lambda: nodes.add("LightPath").outputs["Is Shadow Ray"],
            "uv": lambda: nodes.vector("MULTIPLY_ADD", nodes.value("UVMap"), (1, -1, 0), (0, 1, 0)),
            "uv_dx": lambda: (0.0, 0.0),
            "uv_dy": lambda: (0.0, 0.0),
            "pixel_size": lambda: 0.0,
            "vertex_color": lambda: nodes.value("VertexColor") if self.bindings.has_colors else (1.0, 1.0, 1.0),
            "vertex_alpha": lambda: nodes.add("VertexColor").outputs["Alpha"] if self.bindings.has_colors else 1.0,
            "to_light": lambda: direction(tuple(self.known["sun_direction"])),
        }

    def _tangent_axis(self, color: tuple[float, ...]) -> Socket:
        """Only the Normal Map node knows the bitangent's sign. On a back face, it turns both axes round."""
        sign = self.nodes.math("MULTIPLY_ADD", self.geometry["Backfacing"], -2.0, 1.0)
        return self.nodes.vector("SCALE", self.nodes.value("NormalMap", 1.0, color), sign)

    def _channel(self, name: str) -> Socket:
        components = []
        for channel, axis in map(place_of, self.bindings.channels[name]):
            uv = self.nodes.value("UVMap", uv_map=self.bindings.uv_names[channel])
            value = self.nodes.add("SeparateXYZ", uv).outputs[axis]
            is_flipped = axis == 1 and not self.bindings.target.conventions.v_up
            components.append(self.nodes.math("SUBTRACT", 1.0, value) if is_flipped else value)
        return self.nodes.value("CombineXYZ", *components) if len(components) > 1 else components[0]

    def _eye(self) -> Wires:
        """In the vertex stage of a shadow pass, the light is the camera."""
        nodes = self.nodes
        backwards = self.transform((0, 0, -1), "VECTOR", "CAMERA", "WORLD")
        # Only an orthographic camera sees every point along its own axis. On that axis, both kinds see the same.
        off_axis = nodes.vector("DISTANCE", self.geometry["Incoming"], nodes.vector("NORMALIZE", backwards))
        is_perspective = nodes.math("GREATER_THAN", off_axis, 1e-5)
        direction = self.transform(backwards, "VECTOR", "WORLD", "OBJECT")
        eye = nodes.mix(is_perspective, direction, self.transform((0, 0, 0), "POINT", "CAMERA", "OBJECT"))
        return self.to_target(eye, self.unit), is_perspective

    def _carried_normal(self, normal: Input, destination: str, source: str) -> Socket:
        """By the inverse transpose. Blender 4's own node for normals is wrong on a stretched object."""
        axes = [self.transform(axis, "VECTOR", destination, source) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
        return self.nodes.vector("NORMALIZE", self._dots(normal, axes))

    def _times(self, vector: Input, rows: Any) -> Socket:
        return self._dots(vector, [tuple(row) for row in rows.tolist()])

    def _dots(self, vector: Input, others: Sequence[Input]) -> Socket:
        return self.nodes.value("CombineXYZ", *(self.nodes.vector("DOT_PRODUCT", each, vector) for each in others))
