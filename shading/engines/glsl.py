"""One GLSL ES 3.00 file for both stages, with three.js's names for attributes and matrices."""

from ...core.channels import ALPHA_CUT
from ..backends.text import GLSL, declaration
from ..functions import Function
from ..material import SUN_OCCLUSION, Blend, Faces, Material
from .wrapper import HEADER, LENS, PIXEL_SIZE, Wrapper, lines, placement_inputs, view_inputs

SHARED_INPUTS = {
    "eye": "mesh_eye",
    "time": "time",
    "viewer": "viewerPosition",
    "lens": "lens_of(projectionMatrix, -1.0)",
    **placement_inputs("modelMatrix"),
    **view_inputs("inverse(viewMatrix * modelMatrix)"),
}
VERTEX_INPUTS = {
    "position": "position",
    "normal": "normal",
    "tangent": "tangent.xyz",
    "bitangent": "cross(normal, tangent.xyz) * tangent.w",
    "vertex_color": "color.rgb",
    "vertex_alpha": "color.a",
    "shadow_pass": "0.0",
    **SHARED_INPUTS,
    **{f"uv{channel}": f"uv{channel}" for channel in range(1, 8)},
}
SURFACE_INPUTS = {
    "position": "mesh_position",
    "normal": "normalize(mesh_normal) * (gl_FrontFacing ? 1.0 : -1.0)",
    "tangent": "normalize(mesh_tangent.xyz)",
    "bitangent": "normalize(cross(mesh_normal, mesh_tangent.xyz)) * mesh_tangent.w",
    "uv": "mesh_uv",
    "uv_dx": "dFdx(mesh_uv)",
    "uv_dy": "dFdy(mesh_uv)",
    "pixel": "gl_FragCoord.xy",
    "pixel_size": PIXEL_SIZE,
    "vertex_color": "mesh_color.rgb",
    "vertex_alpha": "mesh_color.a",
    "to_light": "normalize(sunDirection * normal_to_world)",
    **SHARED_INPUTS,
    **{f"uv{channel}": f"mesh_uv{channel}" for channel in range(1, 8)},
}
# By attribute: its type, and the standard inputs that come from it.
ATTRIBUTES = {
    "normal": ("vec3", ("normal", "bitangent")),
    "tangent": ("vec4", ("tangent", "bitangent")),
    "uv": ("vec2", ("uv", "uv_dx", "uv_dy")),
    "color": ("vec4", ("vertex_color", "vertex_alpha")),
}
SIDES = {Faces.BOTH: "both sides", Faces.FRONT: "front faces only", Faces.BACK: "back faces only"}
BLENDS = {
    Blend.CUT: "It needs no blending.",
    Blend.ALPHA: "Blend it by SRC_ALPHA, ONE_MINUS_SRC_ALPHA.",
    Blend.MULTIPLY: "Blend it by DST_COLOR, ZERO.",
}
LIT = """float facing = dot(normalize(normal_to_world * baked_normal), sunDirection);
    float sun = mix(max(facing, 0.0), max(-facing, 0.0), baked_translucency);
    sun *= mix(1.0, baked_occlusion, sunOcclusion) * baked_sunlight;"""


def glsl_file(wrapper: Wrapper) -> str:
    material = wrapper.material
    vertex, surface = material.vertex, material.surface
    passed = {name: kind for name, (kind, uses) in ATTRIBUTES.items() if wrapper.takes(surface, *uses)}
    passed |= {f"uv{channel}": "vec2" for channel in wrapper.uv_channels(surface)}
    read = passed | {name: kind for name, (kind, uses) in ATTRIBUTES.items() if wrapper.takes(vertex, *uses)}
    read |= {f"uv{channel}": "vec2" for channel in wrapper.uv_channels(vertex)}
    sent = {"position": "position"} | {name: name for name in passed}
    if vertex and len(vertex.results) == 1:
        sent["position"] = "baked_result"
    elif vertex:
        moved = {"position": "baked_position", "normal": "baked_normal", "tangent": "vec4(baked_tangent, tangent.w)"}
        sent = {name: moved.get(name, name) for name in sent}
    sending = [wrapper.call(vertex, VERTEX_INPUTS)] if vertex else []
    sending += [f"mesh_{name} = {value};" for name, value in sent.items()]
    live = lines(
        "time" in wrapper.values and "uniform float time;  // In seconds.",
        "viewer" in wrapper.values and "uniform vec3 viewerPosition;  // The main camera's, in the world.",
        "lens" in wrapper.values and LENS,
    )
    stages = {"bakehouse_vertex": vertex, "bakehouse_surface": surface}
    entries = "\n".join(_entry(wrapper, name, function) for name, function in stages.items() if function)
    depth = lines(
        "vec4 clip = projectionMatrix * viewMatrix * modelMatrix * vec4(baked_point, 1.0);",
        "gl_FragDepth = clip.z / clip.w * 0.5 + 0.5;",
        indent=1,
    )
    return f"""{HEADER}
// GLSL ES 3.00. Put "#version 300 es" before it, and "#define VERTEX" for the vertex stage.
// Upload images with their top row first, and draw {SIDES[material.faces]}. The output is linear.
// {BLENDS[material.blend]}
// With "#define BAKEHOUSE_LIBRARY" it has no main(), and ends in a function for each stage, for a shader of your own.
precision highp float;
precision highp sampler2D;

{glsl_uniforms(wrapper)}

{wrapper.constants("const")}

{wrapper.functions()}
{wrapper.lookups()}#ifdef BAKEHOUSE_LIBRARY
{entries}#else
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
{live}

#ifdef VERTEX
{lines("in vec3 position;", *(f"in {kind} {name};" for name, kind in read.items()))}
{lines("out vec3 mesh_position;", *(f"out {kind} mesh_{name};" for name, kind in passed.items()))}
flat out vec4 mesh_eye;
flat out mat3 normal_to_world;

void main() {{
    mat4 view_to_mesh = inverse(viewMatrix * modelMatrix);
    mesh_eye = projectionMatrix[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    normal_to_world = transpose(inverse(mat3(modelMatrix)));
    {lines(*sending, indent=1)}
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(mesh_position, 1.0);
}}
#else
uniform vec3 sunDirection;  // In the world, towards the sun.
uniform vec3 sunColor;
uniform vec3 ambientColor;
uniform float sunOcclusion;  // How much occlusion darkens the sun too. {SUN_OCCLUSION} suits most foliage.
{lines("in vec3 mesh_position;", *(f"in {kind} mesh_{name};" for name, kind in passed.items()))}
flat in vec4 mesh_eye;
flat in mat3 normal_to_world;
out vec4 fragColor;

void main() {{
    {wrapper.call(surface, SURFACE_INPUTS)}
    {_output(material)}
    {depth if material.writes_depth else "// The depth is the mesh's own."}
}}
#endif
#endif
"""


def _output(material: Material) -> str:
    lit = "baked_color * (sunColor * sun + ambientColor * baked_occlusion) + baked_emission"
    color, alpha = lit if material.is_lit else "baked_color", "baked_alpha" if material.blend == Blend.ALPHA else "1.0"
    cut = material.blend == Blend.CUT and f"if (baked_alpha < {ALPHA_CUT}) discard;"
    return lines(cut, material.is_lit and LIT, f"fragColor = vec4({color}, {alpha});", indent=1)


def glsl_uniforms(wrapper: Wrapper) -> str:
    return lines(
        *(f"uniform highp sampler2D {name}_map;" for name in wrapper.maps),
        *(f"uniform {head};  // {text} Start with {default}." for head, default, text in wrapper.controls()),
    )


def _entry(wrapper: Wrapper, name: str, function: Function) -> str:
    """The three.js module reads this signature, to learn what it must supply."""
    inputs = wrapper.live_inputs(function)
    parameters = [declaration(GLSL, each, each.detail) for each in inputs]
    return wrapper.entry(name, function, parameters, {each.detail: each.detail for each in inputs})
