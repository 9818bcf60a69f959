"""The parts that every engine's file has."""

from collections.abc import Mapping

from ...core.baked import Baked
from ...core.targets import Target
from ...core.texture import Texture
from ...core.vertex_data import place_of
from ..backends.text import INDENT, Dialect, call_lines, declaration, functions_text, literal
from ..functions import Function
from ..language import Sampler, Value
from ..material import Material, OwnMap, constants, role_of

HEADER = "// Made by Bakehouse. Baking again overwrites this file."
PIXEL_SIZE = "max(length(dFdx(mesh_position)), length(dFdy(mesh_position)))"


class Wrapper:
    def __init__(self, material: Material, dialect: Dialect, target: Target, baked: Baked) -> None:
        self.material, self.dialect, self.target, self.channels = material, dialect, target, baked.channels
        self.fixed = constants(target, baked.shader)
        self.values = {each.detail: each for each in material.parameters if not isinstance(each, Sampler)}
        maps = {**material.own_maps, **baked.textures}
        self.maps: dict[str, Texture | OwnMap] = {
            role_of(each): maps[role_of(each)] for each in material.parameters if isinstance(each, Sampler)
        }

    def takes(self, function: Function | None, *names: str) -> bool:
        """Whether a stage reads any of these values."""
        parameters = function.parameters if function else ()
        return any(each.detail in names and not isinstance(each, Sampler) for each in parameters)

    def uv_channels(self, function: Function | None) -> list[int]:
        """Those that hold the vertex data that a stage takes."""
        taken = (places for name, places in self.channels.items() if self.takes(function, name))
        return sorted({place_of(place)[0] for places in taken for place in places})

    def constants(self, qualifier: str) -> str:
        heads = {name: declaration(self.dialect, each, _constant(name)) for name, each in self.values.items()}
        values = {name: literal(self.dialect, self.fixed[name]) for name in heads if name in self.fixed}
        return "\n".join(f"{qualifier} {heads[name]} = {value};" for name, value in values.items())

    def controls(self) -> list[tuple[str, str, str]]:
        """Each one's declaration, default and help."""
        return [
            (declaration(self.dialect, self.values[name], name), literal(self.dialect, each.default), each.help)
            for name, each in self.material.controls.items()
        ]

    def functions(self) -> str:
        return functions_text(self.dialect, *self.material.stages, *self.material.library)

    def call(self, function: Function, inputs: Mapping[str, str]) -> str:
        """Statements that leave each result in `baked_<name>`. `inputs` has the standard ones, and `uvN`."""
        results = [f"baked_{name}" for name in function.results]
        arguments = [self._argument(each, inputs) for each in function.parameters]
        return f"\n{INDENT}".join(call_lines(self.dialect, function, arguments, results))

    def _argument(self, parameter: Value, inputs: Mapping[str, str]) -> str:
        name = parameter.detail
        if isinstance(parameter, Sampler):
            return f"{role_of(parameter)}_map"
        if name in self.fixed:
            return _constant(name)
        if name in self.channels:
            parts = [f"{inputs[f'uv{uv}']}.{'xy'[axis]}" for uv, axis in map(place_of, self.channels[name])]
            return f"{self.dialect.types[parameter.width - 1]}({', '.join(parts)})"
        return name if name in self.material.controls else inputs[name]


def placement_inputs(matrix: str) -> dict[str, str]:
    """From a mat4."""
    return {f"placement_{name}": f"{matrix}[{index}].xyz" for index, name in enumerate(("x", "y", "z", "origin"))}


def lines(*each: str | bool, indent: int = 0) -> str:
    """Those that are not left out, as the continuation of a line that is already indented."""
    return f"\n{INDENT * indent}".join(line for line in each if isinstance(line, str) and line)


def _constant(name: str) -> str:
    return f"BAKED_{name.upper()}"
