"""Wraps a material's functions into the shader file of each target. No text of the user's goes into it."""

from collections.abc import Mapping
from typing import Any

from ..core.channels import ALPHA_CUT
from ..core.targets import Target
from .backends.text import GLSL, HLSL, INDENT, Dialect, call_lines, declaration, functions_text, hlsl_reads, literal
from .functions import Function
from .language import Sampler, Value
from .material import SUN_OCCLUSION, Material, constants

HEADER = "// Made by Bakehouse. Baking again overwrites this file."


def shader_file(material: Material, target: Target, parameters: Mapping[str, Any], srgb: Mapping[str, bool]) -> str:
    """`srgb` tells, for each texture's role, whether it holds colour."""
    wrapper = _Wrapper(
        material, HLSL if target in (Target.UNITY, Target.UNREAL) else GLSL, constants(target, parameters)
    )
    if target == Target.GLTF:
        return _glsl(wrapper)
    if target == Target.GODOT:
        return _godot(wrapper, srgb)
    return _hlsl(wrapper, target)


class _Wrapper:
    """The parts that every engine's file has."""

    def __init__(self, material: Material, dialect: Dialect, fixed: Mapping[str, Any]) -> None:
        self.material, self.dialect, self.fixed = material, dialect, fixed
        self.parameters = {each.detail: each for each in (*material.vertex.parameters, *material.surface.parameters)}
        self.samplers = [name for name, each in self.parameters.items() if isinstance(each, Sampler)]

    def constants(self, qualifier: str) -> str:
        heads = {name: declaration(self.dialect, each, _constant(name)) for name, each in self.parameters.items()}
        values = {name: literal(self.dialect, self.fixed[name]) for name in heads if name in self.fixed}
        return "\n".join(f"{qualifier} {heads[name]} = {value};" for name, value in values.items())

    def functions(self) -> str:
        return functions_text(self.dialect, self.material.vertex, self.material.surface)

    def live(self, function: Function) -> list[Value]:
        """The parameters that the engine has to supply."""
        return [each for each in function.parameters if each.detail not in self.fixed]

    def call(self, function: Function, **inputs: str) -> str:
        """Statements that leave each result in `baked_<name>`."""
        names = {name: _constant(name) for name in self.fixed} | {name: f"{name}_map" for name in self.samplers}
        arguments = [(names | inputs)[each.detail] for each in function.parameters]
        results = [f"baked_{name}" for name in function.results]
        return f"\n{INDENT}".join(call_lines(self.dialect, function, arguments, results))


def _constant(name: str) -> str:
    return f"BAKED_{name.upper()}"


_PIXEL_SIZE = "max(length(dFdx(mesh_position)), length(dFdy(mesh_position)))"


def _glsl(wrapper: _Wrapper) -> str:
    material = wrapper.material
    samplers = "\n".join(f"uniform sampler2D {name}_map;" for name in wrapper.samplers)
    return f"""{HEADER}
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw both sides. The output is linear.
precision highp float;
precision highp sampler2D;

uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
{samplers}

{wrapper.constants("const")}

{wrapper.functions()}
#ifdef VERTEX
in vec3 position;
out vec3 mesh_position;
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {{
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    {wrapper.call(material.vertex, position="position", eye="mesh_eye", shadow_pass="0.0")}
    mesh_position = baked_result;
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. {SUN_OCCLUSION} suits most foliage.
in vec3 mesh_position;
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {{
    {wrapper.call(material.surface, position="mesh_position", eye="mesh_eye", pixel_size=_PIXEL_SIZE)}
    if (baked_alpha < {ALPHA_CUT}) discard;
    float facing = dot(normalize(normal_to_world * baked_normal), sunDirection);
    float sun = mix(max(facing, 0.0), max(-facing, 0.0), baked_translucency);
    sun *= mix(1.0, baked_occlusion, sunOcclusion);
    fragColor = vec4(baked_color * (sunColor * sun + ambientColor * baked_occlusion) + baked_emission, 1.0);
    vec4 clip = projectionMatrix * viewMatrix * modelMatrix * vec4(baked_point, 1.0);
    gl_FragDepth = clip.z / clip.w * 0.5 + 0.5;
}}
#endif
"""


def _godot(wrapper: _Wrapper, srgb: Mapping[str, bool]) -> str:
    material = wrapper.material
    samplers = "\n".join(
        f"uniform sampler2D {name}_map : {'source_color, ' * srgb[name]}filter_linear_mipmap, repeat_disable;"
        for name in wrapper.samplers
    )
    return f"""{HEADER}
// Godot 4.4 or later.
shader_type spatial;
render_mode cull_disabled;

// How much occlusion darkens direct light too.
uniform float sun_occlusion : hint_range(0.0, 1.0) = {SUN_OCCLUSION};
{samplers}

{wrapper.constants("const")}

varying vec3 mesh_position;
varying flat vec4 mesh_eye;

{wrapper.functions()}
void vertex() {{
    mat4 view_to_mesh = inverse(VIEW_MATRIX * MODEL_MATRIX);
    mesh_eye = PROJECTION_MATRIX[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    {wrapper.call(material.vertex, position="VERTEX", eye="mesh_eye", shadow_pass="0.0")}
    VERTEX = baked_result;
    mesh_position = baked_result;
}}

void fragment() {{
    {wrapper.call(material.surface, position="mesh_position", eye="mesh_eye", pixel_size=_PIXEL_SIZE)}
    if (baked_alpha < {ALPHA_CUT}) {{
        discard;
    }}
    mat4 mesh_to_view = VIEW_MATRIX * MODEL_MATRIX;
    vec4 view_point = mesh_to_view * vec4(baked_point, 1.0);
    vec4 clip = PROJECTION_MATRIX * view_point;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    DEPTH = clip.z / clip.w * 0.5 + 0.5;
#else
    DEPTH = clip.z / clip.w;
#endif
    LIGHT_VERTEX = view_point.xyz;
    NORMAL = normalize(transpose(inverse(mat3(mesh_to_view))) * baked_normal);
    // Through the albedo, since AO_LIGHT_AFFECT misses a sun with shadows in the Compatibility renderer.
    float shade = mix(1.0, baked_occlusion, sun_occlusion);
    ALBEDO = baked_color * shade;
    AO = baked_occlusion / max(shade, 0.001);
    ROUGHNESS = baked_roughness;
    METALLIC = baked_metallic;
    BACKLIGHT = baked_color * baked_translucency;
    EMISSION = baked_emission;
}}
"""


def _hlsl(wrapper: _Wrapper, target: Target) -> str:
    entries = [
        _hlsl_entry(wrapper, function, name + ("_float" if target == Target.UNITY else ""))
        for function, name in (
            (wrapper.material.vertex, "BakehouseVertex"),
            (wrapper.material.surface, "BakehouseSurface"),
        )
    ]
    body = "\n".join([hlsl_reads(bottom_up=target == Target.UNITY), wrapper.functions(), *entries])
    return f"""{HEADER}
// Call the two functions at the end. All their positions and directions are in the mesh's own space.
#ifndef BAKEHOUSE_INCLUDED
#define BAKEHOUSE_INCLUDED

{wrapper.constants("static const")}

{body}
#endif
"""


def _hlsl_entry(wrapper: _Wrapper, function: Function, name: str) -> str:
    live = wrapper.live(function)
    inputs = {each.detail: each.detail for each in live if not isinstance(each, Sampler)}
    parameters = [declaration(HLSL, each, inputs.get(each.detail, f"{each.detail}_map")) for each in live]
    parameters += ["out " + declaration(HLSL, each, f"out_{result}") for result, each in function.results.items()]
    lines = [wrapper.call(function, **inputs), *(f"out_{result} = baked_{result};" for result in function.results)]
    return f"void {name}({', '.join(parameters)}) {{\n" + "".join(f"{INDENT}{line}\n" for line in lines) + "}\n"
