"""Holds the files against a new bake. Then reads the maps as the shader does, at fresh points of the exported mesh,
and asks the source what is there.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.baked import Baked
from ...core.errors import InputError
from ...core.findings import Finding, at_most
from ...core.groups import group_means, members
from ...core.mesh import Mesh
from ...core.progress import Progress
from ...core.texture import to_floats, to_srgb
from ...core.vertex_data import unpacked
from ...scene.materials import exported_name
from ...scene.merge import Merged
from ...scene.skinned import skinned_once
from ...scene.wearing import wearing
from ...shading.backends.arrays import evaluate
from ...shading.library.toon import baked_finish, in_maps, line_color, ramp_row, toon_albedo
from ...shading.material import constants
from ..common.characters.kept_data import data_is_kept, without_mask
from ..common.characters.looks import looks_of
from ..common.characters.probing import Prober, scattered
from ..common.characters.roles import Role, roles_of
from ..common.fitting.texels import Points
from ..common.kept_mesh import mesh_is_kept
from ..common.kept_skin import skin_is_kept
from ..common.recorded import is_near, only_colors_are_srgb
from ..declaration import Run, Sources
from ..stored import Stored
from .bake import bake
from .colors import outline_colors, tones
from .highlight import Scalp, scalp_of, shine
from .parts import UNLIKE

PROBES, LEAST_PROBES = 16_000, 100
SLACK, MOST_OFF = {"matcap": 0.1, "parts": 0.002}, {"ramp": 0.002, "matcap": 0.05}
MAPS = ("parts", "ramp", "mask", "highlight", "outline_color", "base_color")


class Legend(NamedTuple):
    materials: Array
    roles: Array
    colors: Array


def check(stored: Stored, sources: Sources) -> Iterator[Finding]:
    with skinned_once(sources.main) as whole:
        yield from _findings(stored, sources, whole)


def _findings(stored: Stored, sources: Sources, whole: Merged) -> Iterator[Finding]:
    yield only_colors_are_srgb(stored, "ramp", "matcap", "outline_color", "base_color")
    model, legend, mesh = sources.main, _legend(stored.baked), stored.mesh_in_blender("mesh")
    # Version 1 sampled its parts otherwise, so no new bake is like it. The survey needs none.
    wanted = (
        None if stored.version == 1 else bake(sources, stored.settings, Run(stored.seed, stored.target, Progress()))
    )
    is_listed = True
    if wanted:
        yield (listed := _lists(legend, _legend(wanted)))
        yield from (
            _like(role, stored.baked.textures[role].pixels, each.pixels) for role, each in wanted.textures.items()
        )
        is_listed = listed.passed
    yield (kept := mesh_is_kept(without_mask(whole.mesh), without_mask(mesh)))
    if not kept.passed:
        return
    if wanted:
        yield data_is_kept("layout", stored, wanted)
    yield skin_is_kept(whole.mesh, mesh, stored.target)
    if is_listed:
        rounding = 2e-7 * float(np.abs(mesh.positions).max())  # A file holds single floats.
        survey = Survey(stored, wearing(mesh, whole.mesh), Prober(model, rounding), legend)
        yield from (survey.parts(), survey.colors(), survey.finish(), survey.outline())
        yield survey.highlight(scalp_of(whole.mesh, roles_of(whole, model, stored.settings)))


def _lists(found: Legend, wanted: Legend) -> Finding:
    is_same = np.array_equal(found.materials, wanted.materials) and np.array_equal(found.roles, wanted.roles)
    is_same = is_same and is_near(found.colors, wanted.colors, 0.01)
    verb = "lists" if is_same else "does not list"
    return Finding("legend", is_same, f"it {verb} the source's {len(wanted.roles)} parts")


def _legend(baked: Baked) -> Legend:
    try:
        document: Any = baked.documents["legend"]
        names, roles, colors = ([each[key] for each in document["parts"]] for key in ("material", "role", "color"))
        kinds = np.array([Role[str(each).upper()] for each in roles])
        return Legend(np.array(names, str), kinds, np.array(colors, float)[:, [0, 1, 2]])
    except (LookupError, TypeError, ValueError) as error:
        raise InputError("Its legend is not as it was baked. Bake again.") from error


def _like(role: str, found: Array, wanted: Array) -> Finding:
    """Against a new bake, of the texels that hold anything. Another machine's Cycles may round some otherwise."""
    share = 1.0
    if found.shape == wanted.shape:
        is_off = np.abs(to_floats(found) - to_floats(wanted)).max(axis=2) > SLACK.get(role, 0.012)
        share = float(is_off.sum() / max(np.count_nonzero(found.any(axis=2) | wanted.any(axis=2)), 1))
    return at_most(f"{role} texels", "the share that is not what the source gives is", share, MOST_OFF.get(role, 0.02))


class Survey:
    def __init__(self, stored: Stored, mesh: Mesh, prober: Prober, legend: Legend) -> None:
        assert mesh.slots is not None
        self.stored, self.mesh, self.legend = stored, mesh, legend
        areas = np.bincount(mesh.slots, mesh.areas())
        used = np.unique(mesh.slots)
        counts = np.maximum(PROBES * areas / max(areas.sum(), 1e-30), LEAST_PROBES).astype(int)[used]
        points = scattered(mesh, [np.flatnonzero(mesh.slots == each) for each in used], counts, stored.seed + 1)
        probed = prober.at(points)
        is_there = probed.is_there | ~probed.is_there.any()
        self.points, self.probed = (
            Points(mesh, points.triangle[is_there], points.shares[is_there]),
            probed.picked(is_there),
        )
        self.slots = mesh.slots[self.points.triangle]
        map_uv = unpacked(stored.baked.meshes["mesh"], stored.baked.channels, stored.target)["map_uv"]
        self.inputs = constants(stored.target, {f"{role}_map": stored.sampler(role) for role in MAPS})
        self.inputs["map_uv"] = self.points.between(map_uv)

    def rows(self, shift: tuple[int, ...] = (0, 0)) -> Array:
        """Of the ramp, that the shader reads so many texels away."""
        moved = self.inputs["map_uv"] + np.array(shift) / self.inputs["parts_map"].width
        found = evaluate(ramp_row, self.inputs | {"map_uv": moved})["result"] * len(self.legend.colors)
        return found.astype(int).clip(0, len(self.legend.colors) - 1)

    def parts(self) -> Finding:
        """A point is right if it, or a texel beside it, reads a part of its material that is about the most like it."""
        names = np.array([exported_name(each) if each else "" for each in self.mesh.materials])[self.slots]
        apart = np.linalg.norm(tones(self.probed.color)[:, None] - tones(self.legend.colors), axis=2)
        apart[names[:, None] != self.legend.materials] = np.inf
        is_right = np.isfinite(apart) & (apart <= apart.min(axis=1, keepdims=True) + UNLIKE / 2)
        # Only a body's parts go by colour. A face, and each material of the hair, is one.
        is_right |= np.isfinite(apart) & (self.legend.roles != Role.BODY)
        reads = [is_right[np.arange(len(names)), self.rows(shift)] for shift in product((-1, 0, 1), repeat=2)]
        return at_most("parts", "the share that reads a wrong part", 1 - float(np.any(reads, axis=0).mean()), 0.05)

    def colors(self) -> Finding:
        found = np.zeros_like(self.probed.color)
        for look, own in zip(looks_of(self.mesh), members(self.slots, len(self.mesh.materials)), strict=True):
            if len(own):
                given = look.inputs(Points(self.mesh, self.points.triangle[own], self.points.shares[own]))
                given["map_uv"] = self.inputs["map_uv"][own]
                found[own] = evaluate(toon_albedo, self.inputs | given)["color"]
        error = self._by_material(found, self.probed.color)
        return at_most("colours", "a material's albedo differs from the source's by", error, 0.12)

    def finish(self) -> Finding:
        found = np.stack(list(evaluate(baked_finish, self.inputs).values()), axis=1)
        error = float(np.abs(self._means(found - self.probed.finish))[self.slots].mean(axis=0).max())
        return at_most("mask", "roughness or metallic differs from the source's by", error, 0.04)

    def outline(self) -> Finding:
        found = to_srgb(evaluate(line_color, self.inputs)["result"])
        wanted = to_srgb(outline_colors(self.probed.color, self.stored.settings.outline_darkness))
        error = float(np.abs(self._means(found - wanted))[self.slots].mean())
        slack = 0.05 + 1.5 / self.stored.settings.outline_size  # So small a map mixes neighbouring islands.
        return at_most("outline colours", "they differ from the source's, darkened, by", error, slack)

    def highlight(self, scalp: Scalp | None) -> Finding:
        """By bands of elevation, which a coarse map still gets right."""
        uv = evaluate(in_maps, self.inputs)["result"]
        found = self.inputs["highlight_map"].sample(*uv.T, np.zeros(1))[:, 0]
        wanted, bands = np.zeros(len(found)), np.zeros(len(found), int)
        is_hair = self.legend.roles[self.rows()] == Role.HAIR
        if scalp:
            wanted = shine(self.points.positions, scalp, self.stored.settings, self.stored.seed) * is_hair
            bands = np.where(is_hair, (scalp.angles(self.points.positions)[1] + 100) // 10, 0).astype(int)
        error = float(np.abs(np.bincount(bands, found - wanted)).sum() / (wanted.sum() + 3))
        return at_most("highlight", "the share of the hair's shine that is missing or astray", error, 0.6)

    def _means(self, values: Array) -> Array:
        return group_means(self.slots, values, np.ones(len(values)), len(self.mesh.materials))

    def _by_material(self, found: Array, wanted: Array) -> float:
        """Of the worst. Where another's faces coincide with its own, its mean is off, but not most of its points."""
        of_means = np.abs(to_srgb(self._means(found)) - to_srgb(self._means(wanted))).max(axis=1)
        errors = np.abs(to_srgb(found) - to_srgb(wanted)).max(axis=1)
        groups = members(self.slots, len(of_means))
        return max(
            min(float(of_means[slot]), float(np.median(errors[own]))) for slot, own in enumerate(groups) if len(own)
        )
