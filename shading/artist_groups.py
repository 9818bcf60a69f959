"""The runtime shaders as node groups for an artist's own materials."""

import importlib
import pkgutil
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import bpy
import numpy as np

from ..core.targets import Target
from ..core.texture import Content, Texture
from ..scene.node_layout import arrange
from ..scene.nodes import Nodes
from . import library
from .backends.nodes import Groups, add_sockets, regroup
from .driven import Driven
from .eevee import wire_surface
from .eevee_inputs import Bindings, Inputs
from .functions import Function, with_callees
from .images import texture_image
from .language import Sampler
from .material import LIVE_INPUTS, SUN_OCCLUSION, Control, Material, constants, role_of
from .sun_turn import to_light_of

TO_SUN = (-0.5, -0.5, 0.7)
"""For a scene that has no sun."""
LONGEST_CHAIN = 12
"""Before Blender 5.0, a march of hundreds of steps would take minutes to build, and never compile."""
SOCKET_TYPES = {"Shader": "Shader", "Color": "Color", "Emission": "Color", "Normal": "Vector", "Displacement": "Vector"}
FREE_INPUTS = {
    "albedo": Control((0.8, 0.8, 0.8), "The surface's own colour"),
    "color": Control((0.8, 0.8, 0.8), "The lit colour"),
    "shadow": Control((1.0, 1.0, 1.0), "What the sun is multiplied by"),
    "roughness": Control(0.5, "Of the surface"),
    "metallic": Control(0.0, "Of the surface"),
}
"""What one feature takes of another, and where its socket starts."""


@cache
def library_functions() -> dict[str, dict[str, Function]]:
    """By module: those that are documented and stand alone. One that reads a texture is built for a bake's image."""
    found = {}
    for each in pkgutil.iter_modules(library.__path__):
        module = importlib.import_module(f"{library.__name__}.{each.name}")
        found[each.name] = {
            name: value
            for name, value in sorted(vars(module).items())
            if isinstance(value, Function) and value.body.__module__ == module.__name__ and value.doc
            if not any(isinstance(parameter, Sampler) for parameter in value.parameters)
        }
    return {name: functions for name, functions in found.items() if functions}


def add_library_node(nodes: Nodes, module: str, name: str) -> Any:
    """It starts in Blender's own axes and in metres, and with its controls at their defaults."""
    function = library_functions()[module][name]
    controls = getattr(importlib.import_module(f"{library.__name__}.{module}"), "CONTROLS", {})
    known = constants(Target.GLTF, {key: each.default for key, each in controls.items() if isinstance(each, Control)})
    known |= {f"axes_{axis}": tuple(row) for axis, row in zip("xyz", np.eye(3).tolist(), strict=True)} | {"v_up": 1.0}
    zeros = {each.detail: (0.0,) * each.width if each.width > 1 else 0.0 for each in function.parameters}
    wires: Any = next(iter(Groups().call(nodes, function, zeros | known).values()))
    return wires[0].node


def own_images(material: Material, given: Mapping[str, bpy.types.Image]) -> dict[str, bpy.types.Image]:
    """For the maps that no bake holds: the artist's, or else white or a flat normal."""
    wanted = {role_of(each) for each in _parameters(material) if isinstance(each, Sampler)}
    plain = {
        role: Texture(np.array([[(128, 128, 255) if is_normal else (255, 255, 255)]], np.uint8), own.content)
        for role, own in material.own_maps.items()
        for is_normal in [own.content == Content.TANGENT_NORMAL]
    }
    return {role: given.get(role) or texture_image(f"Plain {role}", plain[role]) for role in wanted & plain.keys()}


def runtime_group(name: str, material: Material, bindings: Bindings, scene: Any) -> bpy.types.NodeTree:
    """A bake's whole shader, on its own textures. Its inputs are the controls, in the target's axes and unit."""
    doc = material.vertex.doc if material.vertex and material.wears_source else material.surface.doc
    controls = [each for each in _parameters(material) if each.detail in material.controls]
    inputs = _open_group(name, doc, material, _parameters(material), controls, bindings, scene)
    outputs = _outputs(inputs, material)
    return _closed_group(inputs, {(label, SOCKET_TYPES.get(label, "Float")): each for label, each in outputs.items()})


def features_of(material: Material) -> dict[str, Function]:
    """By name: all that its stages run, and those of its further materials."""
    stages = (stage for each in material.by_file.values() for stage in each.stages)
    return {each.name: each for each in with_callees(*stages)}


def feature_group(name: str, feature: str, material: Material, bindings: Bindings, scene: Any) -> bpy.types.NodeTree:
    """One function of a bake's shader. The geometry, the light and the bake's own data are wired in already, and its
    inputs are only its controls and what other features would give it."""
    function = features_of(material)[feature]
    controls = {key: control for each in material.by_file.values() for key, control in each.controls.items()}
    bound = {*LIVE_INPUTS, *bindings.channels, *constants(bindings.target, bindings.values)}
    free = [each for each in function.parameters if not isinstance(each, Sampler) and each.detail not in bound]
    whole = replace(material, controls=controls)
    title = f"{name} {feature.replace('_', ' ')}"
    inputs = _open_group(title, function.doc, whole, function.parameters, free, bindings, scene)
    results = inputs.call(function)
    kinds = {key: "Float" if each.width == 1 else "Vector" for key, each in function.results.items()}
    return _closed_group(inputs, {(key.title(), kinds[key]): wires[0] for key, wires in results.items()})


def _open_group(
    name: str, doc: str, material: Material, taken: list[Any], free: list[Any], bindings: Bindings, scene: Any
) -> Inputs:
    """A new group whose inputs are the `free` ones of the parameters that are taken."""
    tree: Any = bpy.data.node_groups.new(name, "ShaderNodeTree")
    tree.description = doc
    nodes, sockets_for = Nodes(tree), {each.detail: each for each in free}
    for key, parameter in sockets_for.items():
        control, sockets = (
            material.controls.get(key) or FREE_INPUTS.get(key),
            add_sockets(tree, "INPUT", key, parameter),
        )
        if control:
            numbers = np.ravel(control.default).tolist()
            defaults = numbers if len(numbers) == 1 else [(*numbers, 0.0)[:3], *numbers[3:]]
            for socket, default in zip(sockets, defaults, strict=True):
                socket.description, socket.default_value = control.help.rstrip("."), default
    wires = regroup(nodes.add("NodeGroupInput").outputs, list(sockets_for.values()))
    from_scene = _from_scene({each.detail: each for each in taken}, scene, bindings.target)
    values = {**bindings.values, **from_scene, **dict(zip(sockets_for, wires, strict=True))}
    inputs = Inputs(nodes, Groups(LONGEST_CHAIN), material, replace(bindings, values=values))
    inputs.known["viewer"] = lambda _: inputs.to_target(
        inputs.transform((0, 0, 0), "POINT", "CAMERA", "WORLD"), inputs.unit * bindings.world_scale
    )
    return inputs


def _closed_group(inputs: Inputs, outputs: Mapping[tuple[str, str], Any]) -> bpy.types.NodeTree:
    """`outputs` go by their label and their type of socket."""
    tree: Any = inputs.nodes.tree
    for label, kind in outputs:
        tree.interface.new_socket(label, in_out="OUTPUT", socket_type=f"NodeSocket{kind}")
    inputs.nodes.add("NodeGroupOutput", *outputs.values())
    arrange(tree)
    return tree


def _parameters(material: Material) -> list[Any]:
    """A mesh that wears its own materials needs only to be moved."""
    return material.vertex.parameters if material.vertex and material.wears_source else material.parameters


def _outputs(inputs: Inputs, material: Material) -> dict[str, Any]:
    outputs = {}
    if not (material.vertex and material.wears_source):
        shader, surface = wire_surface(inputs, material, SUN_OCCLUSION)
        shown = ("color", "alpha", "metallic", "roughness", "occlusion", "normal", "emission")
        outputs = {"Shader": shader} | {key.title(): surface[key] for key in shown if key in surface}
    if material.vertex:
        (position,), *_ = inputs.call(material.vertex).values()
        outputs["Displacement"] = inputs.offset_to(position)
    return outputs


def _from_scene(parameters: Mapping[str, Any], scene: Any, target: Target) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if "time" in parameters:
        driven = Driven("Scene Time")
        driven.time(scene)
        values |= driven.controls()
    if "to_light" in parameters:
        suns = (each for each in scene.objects if each.type == "LIGHT" and each.data.type == "SUN")
        sun = next(suns, None)
        values["sun_direction"] = sun.matrix_world.col[2][:3] if sun else TO_SUN
        values |= {"to_light": to_light_of(sun, target)} if sun else {}
    size = (scene.render.resolution_x, scene.render.resolution_y, 0.0)
    return values | {"pixel": lambda nodes: nodes.vector("MULTIPLY", nodes.add("TexCoord").outputs["Window"], size)}
