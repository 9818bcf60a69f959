"""The parts that every engine's file has."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace

from ...core.baked import Baked
from ...core.mesh import DATA_COLORS
from ...core.targets import Target
from ...core.texture import Texture
from ...core.vertex_data import place_of
from ..backends.text import INDENT, Dialect, call_lines, declaration, functions_text, literal
from ..functions import Function
from ..language import Sampler, Value, Vec2
from ..material import Material, OwnMap, constants, role_of

HEADER = "// Made by Bakehouse. Baking again overwrites this file."
LENS = """\
// The standard input `lens`. The clip space's depth runs from `least` to 1, either way round.
vec4 lens_of(mat4 projection, float least) {
    vec4 one = inverse(projection) * vec4(0.0, 0.0, least, 1.0);
    vec4 other = inverse(projection) * vec4(0.0, 0.0, 1.0, 1.0);
    vec2 ends = abs(vec2(one.z, other.z)) / max(abs(vec2(one.w, other.w)), 1e-9);
    return vec4(1.0 / abs(projection[0][0]), 1.0 / abs(projection[1][1]), min(ends.x, ends.y), max(ends.x, ends.y));
}
"""
PIXEL_SIZE = "max(length(dFdx(mesh_position)), length(dFdy(mesh_position)))"


class Wrapper:
    def __init__(self, material: Material, dialect: Dialect, target: Target, baked: Baked, name: str) -> None:
        self.name = name
        self.material, self.dialect, self.target, self.channels = material, dialect, target, baked.channels
        self.colors_are_data = any(DATA_COLORS in mesh.colors for mesh in baked.meshes.values())
        self.deforms = any(mesh.skin for role, mesh in baked.meshes.items() if role == "mesh")
        self.fixed = constants(target, baked.shader)
        parameters = [
            *material.parameters,
            *(each for function in material.lookups.values() for each in function.parameters),
        ]
        self.values = {each.detail: each for each in parameters if not isinstance(each, Sampler)}
        maps = {**material.own_maps, **baked.textures}
        self.maps: dict[str, Texture | OwnMap] = {
            role_of(each): maps[role_of(each)] for each in parameters if isinstance(each, Sampler)
        }

    @property
    def vertex_results(self) -> list[str]:
        """Where a call leaves the position, and perhaps the normal and the tangent."""
        return [f"baked_{name}" for name in (self.material.vertex.results if self.material.vertex else ())]

    def with_stages(self, vertex: Function | None, surface: Function) -> "Wrapper":
        """They must take what the material's own do."""
        changed = copy(self)
        changed.material = replace(self.material, vertex=vertex, surface=surface)
        return changed

    def of_lookups(self) -> "Wrapper":
        """With only the constants, controls and textures that the look-ups take."""
        part, taken = copy(self), [each for function in self.material.lookups.values() for each in function.parameters]
        part.values = {each.detail: each for each in taken if not isinstance(each, Sampler)}
        part.maps = {role_of(each): self.maps[role_of(each)] for each in taken if isinstance(each, Sampler)}
        return part

    def takes(self, function: Function | None, *names: str) -> bool:
        """Whether a stage reads any of these values."""
        parameters = function.parameters if function else ()
        return any(each.detail in names and not isinstance(each, Sampler) for each in parameters)

    def uv_channels(self, function: Function | None) -> list[int]:
        """Those that hold the vertex data that a stage takes."""
        taken = (places for name, places in self.channels.items() if self.takes(function, name))
        return sorted({place_of(place)[0] for places in taken for place in places})

    def live_inputs(self, function: Function) -> list[Value]:
        """The standard inputs and the UV channels that an engine must give a stage, each named by its `detail`."""
        given = {*self.fixed, *self.channels, *self.material.controls}
        standard = [each for each in function.parameters if not isinstance(each, Sampler) and each.detail not in given]
        return [*standard, *(Vec2("parameter", detail=f"uv{channel}") for channel in self.uv_channels(function))]

    def entry(self, name: str, function: Function, parameters: Sequence[str], inputs: Mapping[str, str]) -> str:
        """A function of these parameters that gives each of a stage's results as `out_<name>`."""
        results = (f"out {declaration(self.dialect, each, f'out_{key}')}" for key, each in function.results.items())
        body = [self.call(function, inputs), *(f"out_{key} = baked_{key};" for key in function.results)]
        return block(f"void {name}", [*parameters, *results], body)

    def constants(self, qualifier: str) -> str:
        heads = {name: declaration(self.dialect, each, _constant(name)) for name, each in self.values.items()}
        values = {name: literal(self.dialect, self.fixed[name]) for name in heads if name in self.fixed}
        return "\n".join(f"{qualifier} {heads[name]} = {value};" for name, value in values.items())

    def controls(self) -> list[tuple[str, str, str]]:
        """Each one's declaration, default and help."""
        return [
            (declaration(self.dialect, self.values[name], name), literal(self.dialect, each.default), each.help)
            for name, each in self.material.controls.items()
            if name in self.values
        ]

    def functions(self) -> str:
        return functions_text(self.dialect, *self.material.functions)

    def lookups(self) -> str:
        """For engines whose controls and textures are uniforms."""
        return "".join(self._lookup(name, function) + "\n" for name, function in self.material.lookups.items())

    def _lookup(self, name: str, function: Function) -> str:
        inputs = {each.detail: self.dialect.parameter(each.detail) for each in self.live_inputs(function)}
        parameters = (declaration(self.dialect, each, inputs[each.detail]) for each in self.live_inputs(function))
        head = declaration(self.dialect, function.results["result"], name)
        return block(head, parameters, [self.call(function, inputs), "return baked_result;"])

    def call(self, function: Function, inputs: Mapping[str, str], dialect: Dialect | None = None) -> str:
        """Statements that leave each result in `baked_<name>`. `inputs` has the standard ones, and `uvN`."""
        results = [f"baked_{name}" for name in function.results]
        arguments = [self._argument(each, inputs) for each in function.parameters]
        return f"\n{INDENT}".join(call_lines(dialect or self.dialect, function, arguments, results))

    def _argument(self, parameter: Value, inputs: Mapping[str, str]) -> str:
        name = parameter.detail
        if isinstance(parameter, Sampler):
            return f"{role_of(parameter)}_map"
        if name in self.fixed:
            return _constant(name)
        if name in self.channels:
            parts = [f"{inputs[f'uv{uv}']}.{'xy'[axis]}" for uv, axis in map(place_of, self.channels[name])]
            return f"{self.dialect.types[parameter.width - 1]}({', '.join(parts)})"
        return inputs.get(name, name) if name in self.material.controls else inputs[name]


def block(head: str, parameters: Iterable[str], body: Iterable[str]) -> str:
    return f"{head}({', '.join(parameters)}) {{\n" + "".join(f"{INDENT}{line}\n" for line in body) + "}\n"


def placement_inputs(matrix: str) -> dict[str, str]:
    """From a mat4."""
    return {f"placement_{name}": f"{matrix}[{index}].xyz" for index, name in enumerate(("x", "y", "z", "origin"))}


def view_inputs(matrix: str) -> dict[str, str]:
    """From a mat4 that leads from the view to the mesh."""
    return {f"view_{name}": f"{matrix}[{index}].xyz" for index, name in enumerate("xyz")}


def lines(*each: str | bool, indent: int = 0) -> str:
    """Those that are not left out, as the continuation of a line that is already indented."""
    return f"\n{INDENT * indent}".join(line for line in each if isinstance(line, str) and line)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _constant(name: str) -> str:
    return f"BAKED_{name.upper()}"
