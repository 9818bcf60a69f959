"""Wraps a material's functions into the shader file of each target. Of the user's text, only the letters
and digits of the bake's name go into it.
"""

from ...core.baked import Baked
from ...core.targets import Target
from ..backends.text import GLSL, GODOT, HLSL
from ..material import Material
from .glsl import glsl_file, glsl_uniforms
from .godot import godot_file, godot_uniforms
from .hlsl import hlsl_file
from .includes import include_text
from .wrapper import Wrapper

WRITERS = {
    Target.GLTF: (glsl_file, GLSL),
    Target.GODOT: (godot_file, GODOT),
    Target.UNITY: (hlsl_file, HLSL),
    Target.UNREAL: (hlsl_file, HLSL),
}
INCLUDES = {Target.GLTF: (".glsl", glsl_uniforms), Target.GODOT: (".gdshaderinc", godot_uniforms)}


def shader_files(material: Material, target: Target, baked: Baked, name: str) -> dict[str, tuple[str, str]]:
    """By role, each one's suffix and text. `baked` is already in the target's axes and unit."""
    suffix, include = target.conventions.shader_suffix, include_file(material, target, baked)
    files = {
        role: (suffix, shader_file(each, target, baked, f"{name}_{role}".removesuffix("_shader")))
        for role, each in material.by_file.items()
    }
    return files | ({"include": include} if include else {})


def shader_file(material: Material, target: Target, baked: Baked, name: str = "") -> str:
    write, dialect = WRITERS[target]
    return write(Wrapper(material, dialect, target, baked, name))


def include_file(material: Material, target: Target, baked: Baked) -> tuple[str, str] | None:
    """The suffix and the text of a file with only the look-ups. An HLSL file is an include already."""
    if not material.lookups or target not in INCLUDES:
        return None
    suffix, uniforms = INCLUDES[target]
    return suffix, include_text(Wrapper(material, WRITERS[target][1], target, baked, ""), uniforms)
