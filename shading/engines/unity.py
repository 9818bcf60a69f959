"""Functions for Shader Graph's Custom Function node, in File mode."""

from collections.abc import Sequence

from ..material import Blend, Material
from .graph_nodes import TEXTURE, Graph, Node, Pin, Supply, pin_lines, shaded_outputs
from .wrapper import Wrapper

PORTS = {"float": "Float", "float2": "Vector 2", "float3": "Vector 3", "float4": "Vector 4"}
PORTS |= {"bool": "Boolean", TEXTURE: "Texture 2D"}
PINS = (
    Pin("position", "float3", "Position, in Object space"),
    Pin("normal", "float3", "Normal Vector, in Object space"),
    Pin("tangent", "float3", "Tangent Vector, in Object space"),
    Pin("bitangent", "float3", "Bitangent Vector, in Object space"),
    Pin("is_front", "bool", "Is Front Face"),
    Pin("vertex_color", "float3", "Vertex Color"),
    Pin("vertex_alpha", "float", "The alpha of Vertex Color"),
    Pin("uv", "float2", "UV, channel UV0"),
    *(Pin(f"uv{channel}", "float2", f"UV, channel UV{channel}") for channel in range(1, 8)),
    Pin("pixel", "float2", "Screen Position, in Pixel mode"),
    Pin("time", "float", "Time"),
    Pin("sun_shines", "float3", "Main Light Direction"),
)
# The model and the view matrix agree in HDRP too, where both are relative to the camera. The view's inverse and the
# camera's position stay the main camera's in a shadow pass.
STEPS = {
    "axes": Supply(
        "\n    ".join(f"float3 axis_{n} = transpose(UNITY_MATRIX_M)[{i}].xyz;" for i, n in enumerate("xyz"))
    ),
    "eye": Supply(
        """float3x3 view = (float3x3)UNITY_MATRIX_V;
    float3 to_camera = -mul(transpose(UNITY_MATRIX_V)[3].xyz, view) - transpose(UNITY_MATRIX_M)[3].xyz;
    bool is_flat = UNITY_MATRIX_P[3][3] > 0.5;
    float4 eye = float4(unplaced(is_flat ? view[2] : to_camera, axis_x, axis_y, axis_z), is_flat ? 0.0 : 1.0);""",
        ("axes",),
    ),
    "to_light": Supply(
        "float3 to_light = normalize(unplaced(-sun_shines, axis_x, axis_y, axis_z));", ("axes", "sun_shines")
    ),
}
SUPPLIES = {
    **{f"placement_{axis}": Supply(f"axis_{axis}", ("axes",)) for axis in "xyz"},
    **{name: Supply(f"normalize({name})", (name,)) for name in ("tangent", "bitangent")},
    **{
        f"view_{axis}": Supply(f"unplaced(UNITY_MATRIX_V[{row}].xyz, axis_x, axis_y, axis_z)", ("axes",))
        for row, axis in enumerate("xyz")
    },
    "lens": Supply("float4(1.0 / abs(float2(UNITY_MATRIX_P[0][0], UNITY_MATRIX_P[1][1])), _ProjectionParams.yz)"),
    "placement_origin": Supply("SHADERGRAPH_OBJECT_POSITION"),
    "viewer": Supply("_WorldSpaceCameraPos"),
    "shadow_pass": Supply("BAKEHOUSE_SHADOW_PASS"),
    "uv": Supply("float2(uv.x, 1.0 - uv.y)", ("uv",)),
    **{f"uv_d{axis}": Supply(f"dd{axis}(uv) * float2(1.0, -1.0)", ("uv",)) for axis in "xy"},
    "pixel_size": Supply("max(length(ddx(position)), length(ddy(position)))", ("position",)),
}
SHADOW_PASS = """\
#undef BAKEHOUSE_SHADOW_PASS
#if defined(SHADERPASS_SHADOWCASTER) && SHADERPASS == SHADERPASS_SHADOWCASTER
#define BAKEHOUSE_SHADOW_PASS 1.0
#elif defined(SHADERPASS_SHADOWS) && SHADERPASS == SHADERPASS_SHADOWS
#define BAKEHOUSE_SHADOW_PASS 1.0
#else
#define BAKEHOUSE_SHADOW_PASS 0.0
#endif
"""


def _outputs(wrapper: Wrapper, stage: str) -> tuple[list[Pin], tuple[str, ...]]:
    if stage == "Vertex":
        blocks = zip(("Position", "Normal", "Tangent"), wrapper.vertex_results, strict=False)
        return [Pin(block, "float3", f"The Vertex block {block}", value) for block, value in blocks], ()
    is_cut = wrapper.material.blend == Blend.CUT
    alpha = Pin("Alpha", "float", "Alpha" + ", with an Alpha Clip Threshold of 0.5" * is_cut, "baked_alpha")
    if not wrapper.material.is_lit:
        return [Pin("BaseColor", "float3", "Base Color", "baked_color"), alpha], ()
    color, occlusion, needs = shaded_outputs(wrapper)
    return [
        Pin("BaseColor", "float3", "Base Color", color),
        alpha,
        Pin("Normal", "float3", "Normal (Object Space)", "baked_normal"),
        Pin("Smoothness", "float", "Smoothness", "1.0 - baked_roughness"),
        Pin("Metallic", "float", "Metallic", "baked_metallic"),
        Pin("Occlusion", "float", "Ambient Occlusion", occlusion),
        Pin("Emission", "float3", "Emission", "baked_emission"),
    ], needs


def _settings(material: Material) -> list[str]:
    is_cut = material.blend == Blend.CUT
    return [
        "Lit" if material.is_lit else "Unlit",
        "Opaque, with Alpha Clipping" if is_cut else f"Transparent, with Blending Mode {material.blend.title()}",
        f"Render Face {material.faces.title()}",
        *["Cast Shadows off"] * (not material.casts_shadows),
    ]


def _node_text(node: Node) -> str:
    comment = [
        f"// Custom Function node. Name: {node.name}",
        "// Inputs, in this order:",
        *pin_lines(node.inputs, PORTS),
        "// Outputs, in this order:",
        *pin_lines(node.outputs, PORTS),
    ]
    return "\n".join([*comment, node._replace(name=f"{node.name}_float").text("UnityTexture2D {0}")])


def _text(nodes: Sequence[Node]) -> str:
    """A hand-written shader has none of Shader Graph's types."""
    return "\n".join(["#ifdef UNITY_GRAPHFUNCTIONS_INCLUDED", SHADOW_PASS, *map(_node_text, nodes)]) + "#endif\n"


UNITY = Graph(
    {each.name: each for each in PINS},
    STEPS,
    SUPPLIES,
    Supply("(is_front ? 1.0 : -1.0)", ("is_front",)),
    "{0}.tex, {0}.samplerstate",
    _outputs,
    _text,
    _settings,
)
