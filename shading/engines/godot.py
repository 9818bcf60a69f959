"""A spatial shader for Godot 4."""

from ...core.channels import ALPHA_CUT
from ...core.texture import Content, Texture
from ..backends.text import function_text, functions_text
from ..composing import with_reads
from ..functions import Function, shader
from ..language import Sampler, Vec4
from ..material import SUN_OCCLUSION, Blend, Faces, Material, OwnMap, role_of
from ..shadows import shadow_tint
from . import godot_source
from .wrapper import HEADER, LENS, PIXEL_SIZE, Wrapper, lines, placement_inputs, view_inputs

SHARED_INPUTS = {
    "eye": "mesh_eye",
    "time": "seconds",
    "vertex_color": "COLOR.rgb",
    "vertex_alpha": "COLOR.a",
    "lens": "lens_of(PROJECTION_MATRIX, CLIP_SPACE_FAR)",
    **placement_inputs("MODEL_MATRIX"),
    **view_inputs("inverse(VIEW_MATRIX * MODEL_MATRIX)"),
}
UV_CHANNELS = {1: "UV2", **{at: f"CUSTOM{at // 2 - 1}.{'zw' if at % 2 else 'xy'}" for at in range(2, 8)}}
VERTEX_INPUTS = {
    "position": "VERTEX",
    "normal": "NORMAL",
    "tangent": "TANGENT",
    "bitangent": "BINORMAL",
    "viewer": "MAIN_CAM_INV_VIEW_MATRIX[3].xyz",
    "shadow_pass": "0.0",
    **SHARED_INPUTS,
    **{f"uv{channel}": source for channel, source in UV_CHANNELS.items()},
}
DEFORMED_INPUTS = {"tangent": "(OUTPUT_IS_SRGB ? vec3(0.0) : TANGENT)"}
"""The Compatibility renderer loses the tangents of a mesh with bones or blend shapes. A stage is told so by a zero."""
SURFACE_INPUTS = {
    "position": "mesh_position",
    "normal": "normalize(NORMAL * mat3(mesh_to_view)) * sides",
    "tangent": "normalize(inverse(mat3(mesh_to_view)) * TANGENT)",
    "bitangent": "normalize(inverse(mat3(mesh_to_view)) * BINORMAL)",
    "uv": "UV",
    "uv_dx": "dFdx(UV)",
    "uv_dy": "dFdy(UV)",
    "pixel": "FRAGCOORD.xy",
    "pixel_size": PIXEL_SIZE,
    "to_light": "normalize(inverse(mat3(MODEL_MATRIX)) * sun_direction)",
    "viewer": "mesh_viewer",
    **SHARED_INPUTS,
    **{f"uv{channel}": f"mesh_uv{channel}" for channel in UV_CHANNELS},
}
DEFORMED_SURFACE_INPUTS = {
    name: f"(OUTPUT_IS_SRGB ? uv_axis(mesh_position, UV, {way}) : {SURFACE_INPUTS[name]})"
    for name, way in (("tangent", "vec2(1.0, 0.0)"), ("bitangent", "vec2(0.0, -1.0)"))
}
UV_AXIS = """\
// The Compatibility renderer loses the tangents of a mesh that deforms. This finds where the UVs run that way.
vec3 uv_axis(vec3 point, vec2 uv, vec2 way) {
    vec2 dx = dFdx(uv);
    vec2 dy = dFdy(uv);
    vec3 along = dFdx(point) * (way.x * dy.y - way.y * dy.x) + dFdy(point) * (way.y * dx.x - way.x * dx.y);
    return along * sign(dx.x * dy.y - dx.y * dy.x) / max(length(along), 1e-20);
}
"""
CULLS = {Faces.BOTH: "cull_disabled", Faces.FRONT: "cull_back", Faces.BACK: "cull_front"}
SRGB = """\
// The Compatibility renderer takes its albedo and emission in sRGB.
vec3 srgb_if(bool wanted, vec3 value) {
    vec3 curve = 1.055 * pow(max(value, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return wanted ? mix(value * 12.92, curve, step(0.0031308, value)) : value;
}
"""
LINEAR_TEXEL = """\
// The Compatibility renderer does not decode colour maps.
vec4 linear_texel(vec4 read) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    vec3 curve = pow((max(read.rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
    return vec4(mix(read.rgb / 12.92, curve, step(0.04045, read.rgb)), read.a);
#else
    return read;
#endif
}
"""
OCCLUSION = f"""\
// How much occlusion darkens direct light too.
uniform float sun_occlusion : hint_range(0.0, 1.0) = {SUN_OCCLUSION};"""
SIDES = """// On a mirrored node, Godot takes front faces for back faces, and turns their normals round.
    float sides = sign(determinant(mat3(MODEL_MATRIX)));"""
CLOCK = """\
// The shader's time is TIME * time_scale + time_offset. To drive it yourself, set the scale to 0.
uniform float time_scale = 1.0;
uniform float time_offset = 0.0;"""
WHOLE_VERTEX = (
    "float handedness = dot(cross(NORMAL, TANGENT), BINORMAL) < 0.0 ? -1.0 : 1.0;",
    "VERTEX = baked_position;",
    "NORMAL = baked_normal;",
    "TANGENT = baked_tangent;",
    "BINORMAL = cross(NORMAL, TANGENT) * handedness;",
)
DEPTH = """vec4 view_point = mesh_to_view * vec4(baked_point, 1.0);
    vec4 clip = PROJECTION_MATRIX * view_point;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    DEPTH = clip.z / clip.w * 0.5 + 0.5;
#else
    DEPTH = clip.z / clip.w;
#endif
    LIGHT_VERTEX = view_point.xyz;"""


@shader
def linear_texel(read: Vec4) -> Vec4:
    """It holds the place of LINEAR_TEXEL."""
    return read


def godot_file(given: Wrapper) -> str:
    material = given.material
    wrapper = given.with_stages(
        material.vertex and _decoding(given, material.vertex), _decoding(given, material.surface)
    )
    material = wrapper.material
    seconds = "time" in wrapper.values and "float seconds = TIME * time_scale + time_offset;"
    uniforms = lines(
        material.is_lit and OCCLUSION,
        seconds and CLOCK,
        material.wears_source and godot_source.UVS,
        material.wears_source and material.is_lit and godot_source.MAPS,
        wrapper.takes(material.surface, "to_light")
        and "// In the world, towards the sun.\nuniform vec3 sun_direction = vec3(0.5, 0.7, 0.5);",
        godot_uniforms(wrapper),
    )
    sides = "float sides = 1.0;" if material.faces == Faces.FRONT else SIDES
    surface_inputs = SURFACE_INPUTS | (DEFORMED_SURFACE_INPUTS if wrapper.deforms else {})
    moved = []
    if material.vertex:
        kept = WHOLE_VERTEX if len(material.vertex.results) > 1 else ["VERTEX = baked_result;"]
        moved = [wrapper.call(material.vertex, VERTEX_INPUTS | (DEFORMED_INPUTS if wrapper.deforms else {})), *kept]
    sent = {f"vec2 mesh_uv{channel}": UV_CHANNELS[channel] for channel in wrapper.uv_channels(material.surface)}
    sent |= {"vec3 mesh_viewer": VERTEX_INPUTS["viewer"]} if wrapper.takes(material.surface, "viewer") else {}
    moved += [f"{head.split()[1]} = {value};" for head, value in sent.items()]
    if material.wears_source:
        moved.append(godot_source.LAYING_OUT)
    functions = lines(
        functions_text(wrapper.dialect, *material.functions, *[shadow_tint] * material.shades_sun).replace(
            function_text(wrapper.dialect, linear_texel), LINEAR_TEXEL
        ),
        "lens" in wrapper.values and LENS,
        wrapper.deforms and any(wrapper.takes(material.surface, each) for each in DEFORMED_SURFACE_INPUTS) and UV_AXIS,
        SRGB,
    )
    return f"""{HEADER}
// Godot 4.4 or later.
shader_type spatial;
render_mode {_modes(material)};

{wrapper.constants("const")}

{functions}
{uniforms}

{wrapper.lookups()}{lines("varying vec3 mesh_position;", *(f"varying {head};" for head in sent))}
varying flat vec4 mesh_eye;

void vertex() {{
    mat4 view_to_mesh = inverse(VIEW_MATRIX * MODEL_MATRIX);
    mesh_eye = PROJECTION_MATRIX[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    {lines(seconds, *moved, "mesh_position = VERTEX;", indent=1)}
}}

void fragment() {{
    mat4 mesh_to_view = VIEW_MATRIX * MODEL_MATRIX;
    {lines(seconds, sides, wrapper.call(material.surface, surface_inputs), _outputs(material), indent=1)}
}}
"""


def _decoding(wrapper: Wrapper, stage: Function) -> Function:
    samplers = (each for each in stage.parameters if isinstance(each, Sampler))
    colors = (each.detail for each in samplers if wrapper.maps[role_of(each)].content == Content.COLOR)
    return with_reads(stage, frozenset(colors), linear_texel)


def _modes(material: Material) -> str:
    """Lit as a StandardMaterial3D is, so that nothing shows at a switch from one."""
    modes = [CULLS[material.faces], "diffuse_burley, specular_schlick_ggx" if material.is_lit else "unshaded"]
    return ", ".join(
        modes + ["blend_mul"] * (material.blend == Blend.MULTIPLY) + ["fog_disabled"] * (not material.takes_fog)
    )


def _outputs(material: Material) -> str:
    alpha = {Blend.CUT: f"if (baked_alpha < {ALPHA_CUT}) {{ discard; }}", Blend.ALPHA: "ALPHA = baked_alpha;"}
    if not material.is_lit:
        return lines(alpha.get(material.blend, ""), "ALBEDO = srgb_if(OUTPUT_IS_SRGB, baked_color);", indent=1)
    tint = f" * {shadow_tint.name}(baked_sunlight, baked_normal, {SURFACE_INPUTS['to_light']})" * material.shades_sun
    return lines(
        alpha[material.blend],
        material.writes_depth and DEPTH,
        "NORMAL = normalize(transpose(inverse(mat3(mesh_to_view))) * baked_normal);",
        "// Through the albedo, since AO_LIGHT_AFFECT misses a sun with shadows in the Compatibility renderer.",
        "float shade = mix(1.0, baked_occlusion, sun_occlusion);",
        f"ALBEDO = srgb_if(OUTPUT_IS_SRGB, baked_color * shade{tint});",
        "AO = baked_occlusion / max(shade, 0.001);",
        "ROUGHNESS = baked_roughness;",
        "METALLIC = baked_metallic;",
        "BACKLIGHT = baked_color * baked_translucency;",
        "EMISSION = srgb_if(OUTPUT_IS_SRGB, baked_emission);",
        material.wears_source and godot_source.SHADING,
        indent=1,
    )


def godot_uniforms(wrapper: Wrapper) -> str:
    return lines(
        *(f"// {text}\nuniform {head} = {default};" for head, default, text in wrapper.controls()),
        *(f"uniform sampler2D {name}_map : {_hints(each)};" for name, each in wrapper.maps.items()),
    )


def _hints(texture: Texture | OwnMap) -> str:
    """A baked normal map gets no `hint_normal`, which would have the editor drop its blue."""
    sampling, hints = texture.sampling, ["source_color"] * (texture.content == Content.COLOR)
    if isinstance(texture, OwnMap):
        hints.append("hint_normal" if texture.content == Content.TANGENT_NORMAL else "hint_default_white")
    hints.append(f"filter_{'linear' if sampling.filtered else 'nearest'}{'_mipmap' * sampling.mipmaps}")
    return ", ".join([*hints, "repeat_enable" if sampling.wrap else "repeat_disable"])
