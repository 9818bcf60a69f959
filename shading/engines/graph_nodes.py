"""Functions for the node in which an engine's material graph takes HLSL, each under a list of its pins.

A node takes what the graph's stock nodes give, and gives what the material's own inputs take.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..backends.text import HLSL, function_text, literal
from ..functions import Function, with_callees
from ..language import Sampler
from ..material import SUN_OCCLUSION, Material, role_of
from ..shadows import shadow_tint
from ..spaces import placed_normal, srgb_decoded, unplaced
from .wrapper import Wrapper, block

TEXTURE = "Texture2D"


class Pin(NamedTuple):
    name: str
    kind: str
    """Its type in HLSL."""
    wire: str
    """What to connect it to."""
    value: str = ""
    """Of an output: its expression. Of an input that needs no wire: what the node's code passes."""


class Supply(NamedTuple):
    """How a node comes by a standard input."""

    value: str
    needs: tuple[str, ...] = ()
    """The names of pins, and of `Graph.steps`."""


class Node(NamedTuple):
    name: str
    inputs: Sequence[Pin]
    outputs: Sequence[Pin]
    body: Sequence[str]

    def text(self, texture_parameter: str) -> str:
        heads = [
            texture_parameter.format(name) if kind == TEXTURE else f"{kind} {name}" for name, kind, *_ in self.inputs
        ]
        heads += [f"out {each.kind} {each.name}" for each in self.outputs]
        return block(f"void {self.name}", heads, [*self.body, *(f"{o.name} = {o.value};" for o in self.outputs)])


@dataclass(frozen=True)
class Graph:
    """One engine's material graph."""

    pins: Mapping[str, Pin]
    steps: Mapping[str, Supply]
    """Statements that several inputs build on, each after those that it needs."""
    supplies: Mapping[str, Supply]
    """By standard input. One that is left out is the pin of its name."""
    facing: Supply
    """1 on a front face, and -1 on a back face."""
    texture_argument: str
    outputs: Callable[[Wrapper, str], tuple[list[Pin], tuple[str, ...]]]
    """From a stage's name: its outputs, and what they need. The stage's results are `baked_<name>`."""
    text: Callable[[Sequence[Node]], str]
    settings: Callable[[Material], list[str]]
    """What to set on the engine's material."""


def nodes_text(wrapper: Wrapper, graph: Graph, prefix: str) -> str:
    material = wrapper.material
    stages = {"Vertex": material.vertex, "Surface": material.surface}
    nodes = [_stage(wrapper, graph, stage, each, prefix) for stage, each in stages.items() if each]
    nodes += [_lookup(wrapper, graph, name, each, prefix) for name, each in material.lookups.items()]
    settings = f"// The material's settings: {'; '.join(graph.settings(material))}.\n"
    written = with_callees(*material.functions)
    own = (each for each in with_callees(unplaced, placed_normal, srgb_decoded, shadow_tint) if each not in written)
    return "\n".join([*(function_text(HLSL, each) for each in own), settings, graph.text(nodes)])


def pin_lines(pins: Sequence[Pin], kinds: Mapping[str, str]) -> list[str]:
    return [f"//   {each.name:<18} {kinds.get(each.kind, each.kind):<10} {each.wire}" for each in pins]


def shaded_outputs(wrapper: Wrapper) -> tuple[str, str, tuple[str, ...]]:
    """The colour and the ambient occlusion, for an engine in which a material cannot shade one light alone."""
    shade = f"lerp(1.0, baked_occlusion, {SUN_OCCLUSION})"
    color, occlusion = f"baked_color * {shade}", f"baked_occlusion / {shade}"
    if not wrapper.material.shades_sun:
        return color, occlusion, ()
    return f"{color} * {shadow_tint.name}(baked_sunlight, baked_normal, to_light)", occlusion, ("to_light",)


def _stage(wrapper: Wrapper, graph: Graph, stage: str, function: Function, prefix: str) -> Node:
    supplies = dict(graph.supplies)
    if stage == "Surface":
        normal = supplies.get("normal", Supply("normal", ("normal",)))
        supplies["normal"] = Supply(
            f"normalize({normal.value}) * {graph.facing.value}", normal.needs + graph.facing.needs
        )
    if not wrapper.colors_are_data:  # An FBX holds real colours in sRGB, and both engines pass them on as they are.
        supplies["vertex_color"] = Supply(f"{srgb_decoded.name}(vertex_color)", ("vertex_color",))
    taken = {
        each.detail: supplies.get(each.detail, Supply(each.detail, (each.detail,)))
        for each in wrapper.live_inputs(function)
    }
    outputs, for_outputs = graph.outputs(wrapper, stage)
    needed = {*for_outputs, *(name for each in taken.values() for name in each.needs)}
    for name, step in reversed([*graph.steps.items()]):
        needed |= {*step.needs} if name in needed else set()
    pins = [pin for name, pin in graph.pins.items() if name in needed]
    body = [step.value for name, step in graph.steps.items() if name in needed]
    call = _call(wrapper, graph, function, {name: each.value for name, each in taken.items()})
    return Node(f"{prefix}_{stage}", [*pins, *_parameters(wrapper, function)], outputs, [*body, call])


def _lookup(wrapper: Wrapper, graph: Graph, name: str, function: Function, prefix: str) -> Node:
    given = {each.detail: each for each in wrapper.live_inputs(function)}
    pins = [Pin(HLSL.parameter(key), HLSL.types[each.width - 1], "Yours") for key, each in given.items()]
    outputs = [
        Pin(key.title(), HLSL.types[each.width - 1], "Yours", f"baked_{key}") for key, each in function.results.items()
    ]
    call = _call(wrapper, graph, function, {key: HLSL.parameter(key) for key in given})
    return Node(f"{prefix}_{name.removeprefix('Bakehouse')}", [*pins, *_parameters(wrapper, function)], outputs, [call])


def _call(wrapper: Wrapper, graph: Graph, function: Function, inputs: Mapping[str, str]) -> str:
    return wrapper.call(function, inputs, replace(HLSL, sampler_argument=graph.texture_argument))


def _parameters(wrapper: Wrapper, function: Function) -> list[Pin]:
    """The controls and the textures, which become the material's parameters."""
    controls = [
        Pin(name, HLSL.types[wrapper.values[name].width - 1], f"{each.help} Start with {literal(HLSL, each.default)}.")
        for name, each in wrapper.material.controls.items()
        if wrapper.takes(function, name)
    ]
    roles = dict.fromkeys(role_of(each) for each in function.parameters if isinstance(each, Sampler))
    own = wrapper.material.own_maps
    return controls + [
        Pin(f"{role}_map", TEXTURE, f"{'Your own' if role in own else 'The baked'} {role} map") for role in roles
    ]
