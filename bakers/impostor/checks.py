"""Holds an impostor's files against fresh pictures of its source.

No fixed figure suits both a boulder and a bare birch, so most bounds are measured on the source as well.
"""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, normalized
from ...core.baked import blender_matrix
from ...core.channels import ALPHA_CUT, Channel
from ...core.errors import InputError
from ...core.findings import Finding, at_least, at_most
from ...core.padding import grown
from ...core.raster import silhouette_iou
from ...core.rays import Hits
from ...core.sphere import smallest_sphere
from ...core.texture import to_srgb
from ...core.views import Views, spread_directions
from ...scene.model import Model
from ...scene.view_capture import ViewCapture, quick_samples
from ..stored import Stored
from .atlas import Atlas, view_axes
from .coverage import covered_share
from .drawing import Drawing
from .layouts import SCHEMES
from .likeness import Look, lit_error
from .masks import CAPTURED, captured_mask, channels_for

SEED = 1 << 30
"""Far from the usual seeds, so that the check does not repeat the bake's own samples."""
VIEWS, SIDE, SAMPLES = 12, 128, 8
PROBES, LEAST_PROBES, PROBE_SAMPLES = 16_384, 48, 16
CHANNELS = {"color": 4, "normal": 4, "mask": 3}


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    settings = stored.settings
    for role, channels in CHANNELS.items():
        if stored.baked.textures[role].pixels.shape != (settings.size, settings.size, channels):
            raise InputError(f"{stored.paths[role]} is not {settings.size} pixels square with {channels} channels.")
    atlas = Atlas(settings.layout, settings.frames, settings.size)
    drawing = Drawing(settings.layout, stored.baked, stored.target)
    points = model.points()
    reach = float(np.linalg.norm(points - drawing.sphere.center, axis=1).max()) / max(drawing.sphere.radius, 1e-30)
    yield at_most("sphere", "the source's reach in radii is", reach, 1.0)
    if reach > 1:
        return
    capture = ViewCapture(model, smallest_sphere(points), channels_for(settings.mask, model), SEED)
    yield from _frames_match(stored, atlas, atlas.views(drawing.sphere), capture)
    yield from _views_match(atlas, drawing, capture)
    yield from _frames_are_padded(stored, atlas)


def _frames_match(stored: Stored, atlas: Atlas, views: Views, capture: ViewCapture) -> Iterator[Finding]:
    """Texels of every frame against the source. A second try, as noisy as the bake, shows how close they can be."""
    frames, rows, columns = _probes(atlas, views, capture)
    edges, rays = atlas.edges, views.rays(frames, rows, columns)
    at = edges[frames // atlas.frames] + rows, edges[frames % atlas.frames] + columns
    color, normal, mask = (stored.baked.textures[role].pixels[at] / 255 for role in CHANNELS)
    masks = {index: each for index, each in enumerate(stored.settings.mask) if each in CAPTURED}
    to_blender = blender_matrix(stored.target)

    def measured(hits: Hits) -> dict[str, Array]:
        depth = np.einsum("ij,ij->i", hits.values[Channel.POSITION] - views.sphere.center, views.axes[frames, 2])
        return {
            "coverage": hits.coverage,
            "colour": to_srgb(hits.values[Channel.COLOR]),
            "normal": normalized(hits.values[Channel.NORMAL]) / 2,
            "depth": depth / views.sphere.radius / 2 + 0.5,
            **{each.value: captured_mask(each, hits.values).clip(0, 1) for each in masks.values()},
        }

    baked = {
        "coverage": color[:, 3],
        "colour": color[:, :3],
        "normal": normalized((normal[:, :3] - 0.5) @ to_blender) / 2,
        "depth": normal[:, 3],
        **{each.value: mask[:, index] for index, each in masks.items()},
    }
    truth, noisy = (
        measured(capture.capture.shoot(rays, count))
        for count in (PROBE_SAMPLES, quick_samples(stored.settings.samples))
    )
    all_hit = (truth["coverage"] > 0) & (noisy["coverage"] > 0) & (baked["coverage"] > 0)
    worst = (0.0, "", 0)
    for name in baked:
        counted = all_hit | (name == "coverage")
        counts = np.bincount(frames, counted)
        error, noise = (
            np.bincount(frames, abs(each[name] - truth[name]).reshape(len(frames), -1).mean(axis=1) * counted)
            for each in (baked, noisy)
        )
        # Twice the noise, the rounding to bytes, and a few texels that happen to differ by much.
        excess = error / (2 * noise + 0.008 * counts + 1.5)
        worst = max(worst, (float(excess.max()), name, int(excess.argmax())))
    excess, name, frame = worst
    row, column = divmod(frame, atlas.frames)
    yield at_most(
        "frames", f"the worst error over what sampling explains ({name}, column {column}, row {row}) is", excess, 1.0
    )


def _probes(atlas: Atlas, views: Views, capture: ViewCapture) -> tuple[Array, Array, Array]:
    """The frame, row and column of some texels near the model, in every frame."""
    random, widths, chosen = np.random.default_rng(SEED), np.diff(atlas.edges), []
    for index in range(atlas.frames**2):
        row, column = divmod(index, atlas.frames)
        near = np.argwhere(capture.occupancy.of(views[index : index + 1])[0, : widths[row], : widths[column]])
        count = min(max(PROBES // atlas.frames**2, LEAST_PROBES), len(near))
        chosen.append(np.insert(near[random.choice(len(near), count, replace=False)], 0, index, axis=1))
    frames, rows, columns = np.concatenate(chosen).T
    return frames, rows, columns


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
