"""Functions for the Custom node of an Unreal material. Its pins are in the world, where Unreal's own nodes work."""

from collections.abc import Sequence

from ..material import Blend, Faces, Material
from .graph_nodes import TEXTURE, Graph, Node, Pin, Supply, pin_lines, shaded_outputs
from .wrapper import Wrapper

AXES = "axis_x, axis_y, axis_z"
FAR = 1e7
"""Unreal has no far plane, so 100 km stands for it."""
BLENDS = {Blend.CUT: "Masked", Blend.ALPHA: "Translucent", Blend.MULTIPLY: "Modulate"}
PINS = (
    Pin("world_position", "float3", "Absolute World Position; in the Vertex node, Excluding Material Shader Offsets"),
    Pin("world_normal", "float3", "VertexNormalWS; in the Surface node, any Normal of the Vertex node, interpolated"),
    Pin("world_tangent", "float3", "VertexTangentWS"),
    Pin("world_bitangent", "float3", "(0, -1, 0) through a Transform from Tangent Space to World Space"),
    Pin("facing", "float", "TwoSidedSign"),
    Pin("vertex_color", "float3", "Vertex Color"),
    Pin("vertex_alpha", "float", "The alpha of Vertex Color"),
    Pin("uv", "float2", "TextureCoordinate 0"),
    *(Pin(f"uv{channel}", "float2", f"TextureCoordinate {channel}") for channel in range(1, 8)),
    *(
        Pin(f"axis_{axis}", "float3", f"{unit} through a Transform from Instance & Particle Space to World Space")
        for axis, unit in zip("xyz", ((1, 0, 0), (0, 1, 0), (0, 0, 1)), strict=True)
    ),
    Pin("origin", "float3", "(0, 0, 0) through a TransformPosition from Instance & Particle Space to the world"),
    Pin("camera", "float3", "Camera Position"),
    Pin("shadow_pass", "float", "Shadow Pass Switch, with 0 as Default and 1 as Shadow"),
    Pin("time", "float", "Time"),
    Pin("to_sun", "float3", "SkyAtmosphereLightDirection"),
    Pin("pixel", "float2", "", "Parameters.SvPosition.xy"),
    Pin("view_forward", "float3", "", "ResolvedView.ViewToTranslatedWorld[2].xyz"),
    Pin("view_right", "float3", "", "ResolvedView.ViewToTranslatedWorld[0].xyz"),
    Pin("view_up", "float3", "", "ResolvedView.ViewToTranslatedWorld[1].xyz"),
    Pin("zoom", "float2", "", "float2(ResolvedView.ViewToClip[0][0], ResolvedView.ViewToClip[1][1])"),
    Pin("near_plane", "float", "", "ResolvedView.NearPlane"),
    Pin("is_orthographic", "float", "", "ResolvedView.ViewToClip[3][3]"),
)
STEPS = {
    "axes": Supply("// From the world into the mesh's space.", ("axis_x", "axis_y", "axis_z")),
    "position": Supply(
        f"float3 position = unplaced(world_position - origin, {AXES});", ("axes", "world_position", "origin")
    ),
    "eye": Supply(
        f"""bool is_flat = max(is_orthographic, shadow_pass) > 0.5;
    float4 eye = float4(unplaced(is_flat ? -view_forward : camera - origin, {AXES}), is_flat ? 0.0 : 1.0);""",
        ("axes", "origin", "camera", "view_forward", "is_orthographic", "shadow_pass"),
    ),
    "to_light": Supply(f"float3 to_light = normalize(unplaced(to_sun, {AXES}));", ("axes", "to_sun")),
}
SUPPLIES = {
    **{f"placement_{axis}": Supply(f"axis_{axis}", ("axes",)) for axis in "xyz"},
    **{
        name: Supply(f"normalize(unplaced(world_{name}, {AXES}))", ("axes", f"world_{name}"))
        for name in ("tangent", "bitangent")
    },
    "normal": Supply(f"normalize(mul(float3x3({AXES}), world_normal))", ("axes", "world_normal")),
    **{
        f"view_{axis}": Supply(f"unplaced({sign}{pin}, {AXES})", ("axes", pin))
        for axis, sign, pin in (("x", "", "view_right"), ("y", "", "view_up"), ("z", "-", "view_forward"))
    },
    "lens": Supply(f"float4(1.0 / zoom, near_plane, {FAR})", ("zoom", "near_plane")),
    "placement_origin": Supply("origin", ("origin",)),
    "viewer": Supply("camera", ("camera",)),
    **{f"uv_d{axis}": Supply(f"dd{axis}(uv)", ("uv",)) for axis in "xy"},
    "pixel_size": Supply("max(length(ddx(position)), length(ddy(position)))", ("position",)),
}


def _outputs(wrapper: Wrapper, stage: str) -> tuple[list[Pin], tuple[str, ...]]:
    normal = f"placed_normal(baked_normal, {AXES})"
    if stage == "Vertex":
        moved, *others = wrapper.vertex_results
        offset = Pin("Offset", "float3", "World Position Offset", f"mul({moved} - position, float3x3({AXES}))")
        turned = Pin("Normal", "float3", "A VertexInterpolator, for the Surface node", normal)
        return [offset, turned] if others else [offset], ("position",)
    material = wrapper.material
    # A material cannot cull front faces.
    seen, sided = (" * (facing < 0.0 ? 1.0 : 0.0)", ("facing",)) if material.faces == Faces.BACK else ("", ())
    opacity = Pin("Opacity", "float", "Opacity", f"baked_alpha{seen}")
    if material.blend == Blend.CUT:
        opacity = opacity._replace(name="OpacityMask", wire="Opacity Mask, with a Clip Value of 0.5")
    if not material.is_lit:
        return [Pin("Emissive", "float3", "Emissive Color", "baked_color"), opacity], sided
    color, occlusion, needs = shaded_outputs(wrapper)
    outputs = [
        Pin("BaseColor", "float3", "Base Color", color),
        opacity,
        Pin("Normal", "float3", "Normal, with Tangent Space Normal off", normal),
        Pin("Roughness", "float", "Roughness", "baked_roughness"),
        Pin("Metallic", "float", "Metallic", "baked_metallic"),
        Pin("Occlusion", "float", "Ambient Occlusion", occlusion),
        Pin("Emissive", "float3", "Emissive Color", "baked_emission"),
        Pin("Subsurface", "float3", "Subsurface Color, for Two Sided Foliage", "baked_color * baked_translucency"),
    ]
    needs += sided
    if not material.writes_depth:
        return outputs, (*needs, "axes")
    behind = f"max(dot(mul(baked_point - position, float3x3({AXES})), view_forward), 0.0)"
    return [*outputs, Pin("DepthOffset", "float", "Pixel Depth Offset", behind)], (*needs, "position", "view_forward")


def _settings(material: Material) -> list[str]:
    return [
        f"Shading Model {'Default Lit or Two Sided Foliage' if material.is_lit else 'Unlit'}",
        f"Blend Mode {BLENDS[material.blend]}",
        f"Two Sided {'off' if material.faces == Faces.FRONT else 'on'}",
        *["Cast Shadow off, on the mesh"] * (not material.casts_shadows),
    ]


def _node_text(node: Node) -> str:
    """Unreal gives a texture's pin a sampler of the same name, and declares the additional outputs itself."""
    first, *others = node.outputs
    arguments = [f"{name}, {name}Sampler" if kind == TEXTURE else value or name for name, kind, _, value in node.inputs]
    arguments += [each.name for each in node.outputs]
    comment = [
        f"// Custom node. Code: {first.kind} {first.name}; {node.name}({', '.join(arguments)}); return {first.name};",
        "// Inputs:",
        *pin_lines([each for each in node.inputs if not each.value], {}),
        "// Output Type:",
        *pin_lines([first._replace(name="return")], {}),
        *(["// Additional Outputs:"] if others else []),
        *pin_lines(others, {}),
    ]
    return "\n".join([*comment, node.text("Texture2D {0}, SamplerState {0}_sampler")])


def _text(nodes: Sequence[Node]) -> str:
    return "\n".join(map(_node_text, nodes))


UNREAL = Graph(
    {each.name: each for each in PINS},
    STEPS,
    SUPPLIES,
    Supply("facing", ("facing",)),
    "{0}, {0}_sampler",
    _outputs,
    _text,
    _settings,
)
