"""Holds texels of every frame against the source. A second try, as noisy as the bake, shows how close they can be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.baked import blender_matrix
from ...core.channels import Channel
from ...core.findings import Finding, at_most
from ...core.occlusion import openness
from ...core.rays import Hits
from ...core.sample_pattern import split_pattern
from ...core.texture import to_srgb
from ...core.views import Views
from ...scene.capture import CHECK_SEED
from ...scene.view_capture import ViewCapture, quick_samples
from ..stored import Stored
from .atlas import Atlas
from .masks import CAPTURED, captured_mask
from .occlusion import Occlusion
from .settings import Mask

PROBES, LEAST_PROBES, PROBE_SAMPLES = 16_384, 48, 16
CHANNELS = {"color": 4, "normal": 4, "mask": 3}
GODOT_CHANNELS = {"godot_albedo": 4, "godot_normal": 3, "godot_depth": 3, "godot_orm": 3}
GODOT_MASKS = (Mask.OCCLUSION, Mask.ROUGHNESS, Mask.METALLIC)
Decoder = Callable[[list[Array], Array], tuple[Array, Array, Array, Array]]
"""From the maps' texels and their frames' axes: colour with coverage, the normal, the depth and the masks."""


@dataclass(frozen=True)
class Frames:
    stored: Stored
    atlas: Atlas
    capture: ViewCapture
    occlusion: Occlusion | None
    points: Array
    """The source's."""

    def match(self, views: Views) -> Finding:
        def decoded(texels: list[Array], axes: Array) -> tuple[Array, Array, Array, Array]:
            color, normal, mask = texels
            return color, (normal[:, :3] - 0.5) @ blender_matrix(self.stored.target), normal[:, 3], mask

        return self._match("frames", views, list(CHANNELS), self.stored.settings.mask, decoded)

    def match_godots(self, views: Views) -> Finding:
        def decoded(texels: list[Array], axes: Array) -> tuple[Array, Array, Array, Array]:
            color, normal, depth, mask = texels
            return color, np.einsum("ni,nij->nj", (normal - 0.5) * (-1, 1, 1), axes), 1 - depth[:, 0], mask

        return self._match("Godot's frames", views, list(GODOT_CHANNELS), GODOT_MASKS, decoded)

    def _match(self, name: str, views: Views, roles: list[str], masks: Sequence[Mask], decoded: Decoder) -> Finding:
        atlas, (frames, rows, columns) = self.atlas, self._probes(views)
        rays, at = (
            views.rays(frames, rows, columns),
            (atlas.edges[frames // atlas.frames] + rows, atlas.edges[frames % atlas.frames] + columns),
        )
        texels = [self.stored.baked.textures[role].pixels[at] / 255 for role in roles]
        color, normal, depth, mask = decoded(texels, views.axes[frames])
        baked = {"coverage": color[:, 3], "colour": color[:, :3], "normal": normalized(normal) / 2, "depth": depth}
        baked |= {each.value: mask[:, index] for index, each in enumerate(masks)}
        # An even pattern errs alike all along an upright edge, which random samples do not show.
        quick = quick_samples(samples := self.stored.settings.samples)
        truth, noisy, even = (
            self._measured(self.capture.capture.shoot(rays, each), views, views.axes[frames, 2], masks)
            for each in (PROBE_SAMPLES, quick, split_pattern(samples, quick)[0])
        )
        all_hit = np.all([each["coverage"] > 0 for each in (truth, noisy, even, baked)], axis=0)
        worst = (0.0, "", 0)
        for value in baked:
            counted = all_hit | (value == "coverage")
            if value == Mask.OCCLUSION:  # A mean place that lies inside a solid has none to compare.
                counted &= truth[value] > 0
            error, *noises = (
                np.bincount(frames, abs(each[value] - truth[value]).reshape(len(frames), -1).mean(axis=1) * counted)
                for each in (baked, noisy, even)
            )
            # Twice the noise, the rounding to bytes, and a few texels that happen to differ by much.
            excess = error / (2 * np.maximum(*noises) + 0.008 * np.bincount(frames, counted) + 1.5)
            worst = max(worst, (float(excess.max()), value, int(excess.argmax())))
        excess, value, frame = worst
        row, column = divmod(frame, atlas.frames)
        what = f"the worst error over what sampling explains ({value}, column {column}, row {row}) is"
        return at_most(name, what, excess, 1.0)

    def _measured(self, hits: Hits, views: Views, toward: Array, masks: Sequence[Mask]) -> dict[str, Array]:
        places, normals = hits.values[Channel.POSITION], normalized(hits.values[Channel.NORMAL])
        low, high = self.points[:, 2].min(), self.points[:, 2].max()
        values = {
            "coverage": hits.coverage,
            "colour": to_srgb(hits.values[Channel.COLOR]),
            "normal": normals / 2,
            "depth": dots(places - views.sphere.center, toward) / views.sphere.radius / 2 + 0.5,
            Mask.NONE.value: np.zeros(len(places)),
            Mask.HEIGHT.value: ((places[:, 2] - low) / max(high - low, 1e-12)).clip(0, 1),
            **{each.value: captured_mask(each, hits.values).clip(0, 1) for each in masks if each in CAPTURED},
        }
        if self.occlusion and Mask.OCCLUSION in masks:
            facing = normals - 2 * np.minimum(dots(normals, toward), 0)[:, None] * toward
            values[Mask.OCCLUSION.value] = openness(self.occlusion.views, self.occlusion.depths, places, facing)
        return values

    def _probes(self, views: Views) -> tuple[Array, Array, Array]:
        """The frame, row and column of some texels near the model, in every frame."""
        random, widths, count, chosen = (
            np.random.default_rng(CHECK_SEED),
            np.diff(self.atlas.edges),
            self.atlas.frames**2,
            [],
        )
        for index in range(count):
            row, column = divmod(index, self.atlas.frames)
            near = np.argwhere(self.capture.occupancy.of(views[index : index + 1])[0, : widths[row], : widths[column]])
            taken = random.choice(len(near), min(max(PROBES // count, LEAST_PROBES), len(near)), replace=False)
            chosen.append(np.insert(near[taken], 0, index, axis=1))
        frames, rows, columns = np.concatenate(chosen).T
        return frames, rows, columns
