"""An inverted hull: the mesh once more, grown along its smoothed normals, of which only the back faces are drawn."""

from collections.abc import Mapping
from dataclasses import replace

from ..functions import Function, shader
from ..language import Float, Sampler, Vec2, Vec3, Vec4, clamp, dot, length, maximum, mix, normalize, select, vec3
from ..material import Axes, Control, Faces, Material, OwnMap, Paint

PICTURE_ROWS = 1080
EDGE_ON = 0.3
"""A normal that lies less across the view than this moves its vertex less, so that none jumps as it passes the eye."""
CONTROLS = {
    "outline_width": Control(3.0, f"In pixels of a picture that is {PICTURE_ROWS} high."),
    "outline_range": Control(
        (0.25, 2.5), "The line keeps its pixels while the picture is between these many times the model's height."
    ),
    "outline_depth": Control(1.0, "How many widths the hull lies behind the mesh. More hides the inner lines."),
}
PLAIN_CONTROLS = {
    "outline_color": Control((0.02, 0.012, 0.015), "Linear."),
    "outline_tint": Control(0.0, "How much of the surface's own colour is added to the line's."),
    "tint": Control((1.0, 1.0, 1.0), "Multiplies the colour map."),
}


@shader
def outline_direction(normal: Vec3, tangent: Vec3, bitangent: Vec3, outline_normal: Vec3) -> Vec3:
    """The smoothed normal. It is stored in tangent space, so it has been skinned along with that.

    With no tangent, it is the mesh's own normal.
    """
    decoded = tangent * outline_normal.x + bitangent * outline_normal.y + normal * outline_normal.z
    return normalize(select(dot(tangent, tangent) > 0, decoded, normal))


@shader
def outline_size(picture_height: Float, outline_height: Float, outline_width: Float, outline_range: Vec2) -> Float:
    """The line's width where the picture is this high. Closer than its range it grows, and farther it thins away."""
    framed = clamp(picture_height, outline_height * outline_range.x, outline_height * outline_range.y)
    return framed * outline_width / PICTURE_ROWS


@shader
def outline_vertex(
    position: Vec3,
    normal: Vec3,
    tangent: Vec3,
    bitangent: Vec3,
    eye: Vec4,
    view: Axes,
    lens: Vec4,
    outline_normal: Vec3,
    vertex_alpha: Float,
    outline_height: Float,
    outline_width: Float,
    outline_range: Vec2,
    outline_depth: Float,
) -> Vec3:
    """Move a vertex across the view by the width times its alpha, and back, so that no sheet fights its hull."""
    direction, unit = outline_direction(normal, tangent, bitangent, outline_normal), length(view.y)
    depth = mix(unit, dot(eye.xyz - position, normalize(view.z)), eye.w)
    size = outline_size(2 * lens.y * depth, outline_height, outline_width, outline_range)
    seen = normalize(vec3(dot(direction, view.x), dot(direction, view.y), dot(direction, view.z)))
    across = (view.x * seen.x + view.y * seen.y) / (unit * maximum(length(seen * vec3(1, 1, 0)), EDGE_ON))
    return position + (across * vertex_alpha - normalize(eye.xyz - position * eye.w) * outline_depth) * size


@shader
def plain_outline(
    uv: Vec2, uv_dx: Vec2, uv_dy: Vec2, outline_color: Vec3, outline_tint: Float, tint: Vec3, color_map: Sampler
) -> Paint:
    """A line of one colour. Where the colour map cuts the mesh out, it cuts the hull out too."""
    read = color_map.sample_grad(uv, uv_dx, uv_dy)
    return Paint(outline_color + read.xyz * tint * outline_tint, read.w)


def hull_material(
    width: float, surface: Function[..., Paint] = plain_outline, controls: Mapping[str, Control] = PLAIN_CONTROLS
) -> Material:
    """For a material's `others`. `controls` are the surface's, and `width` is where `outline_width` starts."""
    own = CONTROLS | {"outline_width": replace(CONTROLS["outline_width"], default=width)}
    return Material(
        outline_vertex,
        surface,
        {**own, **controls},
        {"color": OwnMap()},
        faces=Faces.BACK,
        casts_shadows=False,
        is_second_pass=True,
    )
