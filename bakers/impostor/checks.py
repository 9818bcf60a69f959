"""Holds an impostor's files against fresh pictures of its source.

No fixed figure suits both a boulder and a bare birch, so most bounds are measured on the source as well.
"""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array
from ...core.baked import Length, Point
from ...core.channels import ALPHA_CUT
from ...core.errors import InputError
from ...core.findings import Finding, at_least, at_most
from ...core.padding import grown
from ...core.raster import silhouette_iou
from ...core.sphere import Sphere, smallest_sphere
from ...core.views import Views, spread_directions
from ...scene.capture import CHECK_SEED
from ...scene.model import Model
from ...scene.view_capture import ViewCapture
from ..common.recorded import margins_are, only_colors_are_srgb, values_are
from ..stored import Stored
from .atlas import Atlas, view_axes
from .card import LIGHTMAP_MARGIN
from .coverage import covered_share
from .drawing import Drawing
from .frame_checks import CHANNELS, GODOT_CHANNELS, GODOT_MASKS, Frames
from .godot_octahedral import godot_views
from .layouts import SCHEMES
from .likeness import Look, lit_error
from .masks import channels_for, routes
from .occlusion import Occlusion
from .settings import Mask

VIEWS, SIDE, SAMPLES = 12, 128, 8


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    settings, textures = stored.settings, stored.baked.textures
    for role, channels in (CHANNELS | (GODOT_CHANNELS if settings.godot_octahedral else {})).items():
        if role not in textures or textures[role].pixels.shape != (settings.size, settings.size, channels):
            raise InputError(
                f"{stored.paths.get(role, role)} is not {settings.size} pixels square with {channels} channels."
            )
    atlas = Atlas(settings.layout, settings.frames, settings.size)
    drawing = Drawing(settings.layout, stored.baked, stored.target)
    points = model.points()
    reach = float(np.linalg.norm(points - drawing.sphere.center, axis=1).max()) / max(drawing.sphere.radius, 1e-30)
    yield at_most("sphere", "the source's reach in radii is", reach, 1.0)
    if reach > 1:
        return
    yield only_colors_are_srgb(stored, "color", "godot_albedo")
    yield _values_suit(stored, atlas, points)
    yield _cards_are_mapped(stored, drawing.sphere)
    yield margins_are(stored, {"mesh": drawing.sphere.radius})
    masks = settings.mask + (GODOT_MASKS if settings.godot_octahedral else ())
    capture = ViewCapture(model, tight := smallest_sphere(points), channels_for(masks, model), CHECK_SEED)
    frames = Frames(stored, atlas, capture, Occlusion(capture, tight) if Mask.OCCLUSION in masks else None, points)
    yield frames.match(atlas.views(drawing.sphere))
    if settings.godot_octahedral:
        yield frames.match_godots(godot_views(atlas, points))
    yield from _views_match(atlas, drawing, capture)
    yield from _frames_are_padded(stored, atlas)


def _values_suit(stored: Stored, atlas: Atlas, points: Array) -> Finding:
    wanted = {name: getattr(atlas, name) for name in ("frames", "last_level", "aligned_levels")}
    if stored.settings.godot_octahedral:
        sphere = godot_views(atlas, points).sphere
        wanted |= {"godot_center": Point(sphere.center), "godot_radius": Length(sphere.radius)}
    return values_are(stored, wanted | routes(stored.settings.mask))


def _cards_are_mapped(stored: Stored, sphere: Sphere) -> Finding:
    """A card stands upright through the centre, facing -Y, and its first UVs span a frame."""
    settings = stored.settings
    for role in ("mesh", "lightmap_card")[: 1 + settings.lightmap_card]:
        if role not in stored.baked.meshes or len(stored.baked.meshes[role].uvs) != 1 + settings.lightmap_card:
            return Finding("card's UVs", False, f"{role} is missing, or lacks a UV map")
        card = stored.mesh_in_blender(role)
        x, y, z = np.moveaxis(card.positions[card.triangles] - sphere.center, -1, 0) / sphere.radius
        frame = (np.stack([x, z], axis=-1) + 1) / 2
        lightmap = (frame * (1 - 2 * LIGHTMAP_MARGIN) + LIGHTMAP_MARGIN) * settings.lightmap_share
        gaps = [abs(uv - wanted).max() for uv, wanted in zip(card.uvs.values(), (frame, lightmap), strict=False)]
        if not np.max([*gaps, abs(y).max(), abs(abs(card.corner_normals()[..., 1]) - 1).max()]) < 0.01:
            return Finding("card's UVs", False, f"those of {role}, or its normals, do not follow its corners")
    return Finding("card's UVs", True, "they follow its corners")


def _views_match(atlas: Atlas, drawing: Drawing, capture: ViewCapture) -> Iterator[Finding]:
    """From between the frames, the shader must do as well as a perfect picture from the nearest frame would."""
    scheme = SCHEMES[atlas.layout]
    directions = spread_directions(VIEWS, scheme.lowest, scheme.highest, turn=1.0)
    frames, shares = atlas.blend(directions)
    nearest = atlas.directions()[frames[np.arange(VIEWS), shares.argmax(axis=1)]]
    side = min(int(atlas.cell), SIDE)
    views, nearest_views = (Views.filling(drawing.sphere, view_axes(each), side) for each in (directions, nearest))
    pictures = capture.pictures(views, SAMPLES)
    source, billboard = Look.of_source(pictures), Look.of_source(capture.pictures(nearest_views, SAMPLES))
    impostor = Look.of_impostor(drawing, views)
    # Whatever is thinner than a pixel has no outline that any cut could match.
    crispness = (pictures.coverage * source.shown).sum() / max(np.maximum(pictures.coverage, source.shown).sum(), 1)
    least = max(min(silhouette_iou(billboard.shown, source.shown), crispness, 0.95) * 1.1 - 0.15, 0.0)
    yield at_least("silhouette", "IoU from between the frames is", silhouette_iou(impostor.shown, source.shown), least)
    yield at_most(
        "lit colour",
        "relative error from between the frames is",
        lit_error(impostor, source),
        lit_error(billboard, source) + 0.05,
    )
    cropped = (pictures.coverage * ~drawing.on_card(views)).sum() / max(pictures.coverage.sum(), 1)
    yield at_most("card", "the percentage of the source that it crops is", 100 * cropped, 0.1)
    last_texel = 2 * drawing.sphere.radius / atlas.cell * 2**atlas.last_level
    far = (drawing.surfaces(views, last_texel)["alpha"] >= ALPHA_CUT).mean()
    near = min(covered_share(pictures.coverage), impostor.shown.mean())
    yield at_least("far coverage", "the last mip's area over the first's is", far / max(near, 1e-9), 0.75)


def _frames_are_padded(stored: Stored, atlas: Atlas) -> Iterator[Finding]:
    """Each empty texel beside the outline must lie within the range of its covered neighbours."""
    maps = [stored.baked.textures[role].pixels for role in CHANNELS]
    strays = beside = on_border = 0
    for index in range(atlas.frames**2):
        color, normal, mask = (atlas.frame(pixels, index) for pixels in maps)
        covered = color[..., 3] > 0
        on_border += int(covered.sum() - covered[1:-1, 1:-1].sum())
        rows, columns = np.nonzero(grown(covered) & ~covered)
        values, steps = np.dstack([color[..., :3], normal, mask]), np.mgrid[-1:2, -1:2].reshape(2, 9, 1)
        around = np.clip(rows + steps[0], 0, len(covered) - 1), np.clip(columns + steps[1], 0, covered.shape[1] - 1)
        neighbours, lends = values[around].astype(np.int16), covered[around][..., None]
        low, high = np.where(lends, neighbours, 255).min(axis=0), np.where(lends, neighbours, 0).max(axis=0)
        strays += int(((values[rows, columns] < low - 2) | (values[rows, columns] > high + 2)).any(axis=1).sum())
        beside += len(rows)
    yield at_most(
        "padding", "the percentage of texels beside an outline that lack it is", 100 * strays / max(beside, 1), 2.0
    )
    yield Finding("borders", on_border == 0, f"{on_border} covered texels touch the edge of a frame, and none may")
