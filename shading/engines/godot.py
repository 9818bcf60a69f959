"""A spatial shader for Godot 4."""

from ...core.channels import ALPHA_CUT
from ...core.texture import Content, Texture
from ..backends.text import functions_text
from ..material import SUN_OCCLUSION, OwnMap
from ..shadows import shadow_tint
from .wrapper import HEADER, PIXEL_SIZE, Wrapper, lines, placement_inputs

VERTEX_INPUTS = {
    "position": "VERTEX",
    "normal": "NORMAL",
    "tangent": "TANGENT",
    "vertex_color": "COLOR.rgb",
    "eye": "mesh_eye",
    "time": "TIME",
    "viewer": "MAIN_CAM_INV_VIEW_MATRIX[3].xyz",
    "shadow_pass": "0.0",
    **placement_inputs("MODEL_MATRIX"),
    "uv1": "UV2",
    **{f"uv{channel}": f"CUSTOM{channel // 2 - 1}.{'zw' if channel % 2 else 'xy'}" for channel in range(2, 8)},
}
SURFACE_INPUTS = {
    "position": "mesh_position",
    "normal": "normalize(NORMAL * mat3(mesh_to_view))",
    "tangent": "normalize(inverse(mat3(mesh_to_view)) * TANGENT)",
    "bitangent": "normalize(inverse(mat3(mesh_to_view)) * BINORMAL)",
    "eye": "mesh_eye",
    "uv": "UV",
    "uv_dx": "dFdx(UV)",
    "uv_dy": "dFdy(UV)",
    "pixel": "FRAGCOORD.xy",
    "pixel_size": PIXEL_SIZE,
    # The Compatibility renderer takes its albedo in sRGB, and reads colour maps so.
    "vertex_color": "(OUTPUT_IS_SRGB ? pow(COLOR.rgb, vec3(1.0 / 2.2)) : COLOR.rgb)",
    "to_light": "normalize(inverse(mat3(MODEL_MATRIX)) * sun_direction)",
}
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


def godot_file(wrapper: Wrapper) -> str:
    material = wrapper.material
    uniforms = lines(
        wrapper.takes(material.surface, "to_light")
        and "// In the world, towards the sun.\nuniform vec3 sun_direction = vec3(0.5, 0.7, 0.5);",
        *(f"// {text}\nuniform {head} = {default};" for head, default, text in wrapper.controls()),
        *(f"uniform sampler2D {name}_map : {_hints(each)};" for name, each in wrapper.maps.items()),
    )
    moved = []
    if material.vertex:
        kept = WHOLE_VERTEX if len(material.vertex.results) > 1 else ["VERTEX = baked_result;"]
        moved = [wrapper.call(material.vertex, VERTEX_INPUTS), *kept]
    functions, tint = wrapper.functions(), ""
    if material.surface.results["sunlight"].op != "constant":
        functions += "\n" + functions_text(wrapper.dialect, shadow_tint)
        tint = f" * {shadow_tint.name}(baked_sunlight, baked_normal, {SURFACE_INPUTS['to_light']})"
    normal = "NORMAL = normalize(transpose(inverse(mat3(mesh_to_view))) * baked_normal);"
    return f"""{HEADER}
// Godot 4.4 or later.
shader_type spatial;
render_mode cull_disabled;

{wrapper.constants("const")}

{functions}
// Uniforms come after the functions, since no parameter may have the name of an earlier one.

// How much occlusion darkens direct light too.
uniform float sun_occlusion : hint_range(0.0, 1.0) = {SUN_OCCLUSION};
{uniforms}

varying vec3 mesh_position;
varying flat vec4 mesh_eye;

void vertex() {{
    mat4 view_to_mesh = inverse(VIEW_MATRIX * MODEL_MATRIX);
    mesh_eye = PROJECTION_MATRIX[3][3] > 0.5 ? view_to_mesh[2] : view_to_mesh[3];
    {lines(*moved, "mesh_position = VERTEX;", indent=1)}
}}

void fragment() {{
    mat4 mesh_to_view = VIEW_MATRIX * MODEL_MATRIX;
    {wrapper.call(material.surface, SURFACE_INPUTS)}
    if (baked_alpha < {ALPHA_CUT}) {{
        discard;
    }}
    {lines(material.writes_depth and DEPTH, normal, indent=1)}
    // Through the albedo, since AO_LIGHT_AFFECT misses a sun with shadows in the Compatibility renderer.
    float shade = mix(1.0, baked_occlusion, sun_occlusion);
    ALBEDO = baked_color * shade{tint};
    AO = baked_occlusion / max(shade, 0.001);
    ROUGHNESS = baked_roughness;
    METALLIC = baked_metallic;
    BACKLIGHT = baked_color * baked_translucency;
    EMISSION = baked_emission;
}}
"""


def _hints(texture: Texture | OwnMap) -> str:
    """A baked normal map gets no `hint_normal`, which would have the editor drop its blue."""
    sampling, hints = texture.sampling, ["source_color"] * (texture.content == Content.COLOR)
    if isinstance(texture, OwnMap):
        hints.append("hint_normal" if texture.content == Content.TANGENT_NORMAL else "hint_default_white")
    hints.append(f"filter_{'linear' if sampling.filtered else 'nearest'}{'_mipmap' * sampling.mipmaps}")
    return ", ".join([*hints, "repeat_enable" if sampling.wrap else "repeat_disable"])
