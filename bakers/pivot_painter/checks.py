"""Holds a bake's files against its source, and runs the wind on them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from mathutils.interpolate import poly_3d_calc

from ...core.arrays import Array
from ...core.baked import blender_matrix
from ...core.findings import Finding, at_least, at_most
from ...core.groups import group_min
from ...core.mesh import Mesh
from ...scene.merge import merged
from ...scene.model import Model
from ..common.kept_mesh import mesh_is_kept
from ..common.plants.blowing import Wind
from ..common.plants.decoding import decoded, texel_places, vertex_data
from ..common.plants.hierarchy import keeps_objects
from ..common.plants.motion import motion_of
from ..common.plants.skeleton import Skeleton
from ..common.plants.storing import height_of, reach_of
from ..common.recorded import margins_are, numbers, only_colors_are_srgb, values_are
from ..common.surface_trees import part_tree
from ..stored import Stored
from .settings import Storage
from .table_checks import Tables

WINDS = (((1.0, 0.0, 0.0), 10.3), ((-0.5, 0.8, 0.0), 26.9), ((0.2, -0.9, 0.3), 44.4))
"""Strong ones in Blender's axes, each at a moment of its own."""
MOST_TRIANGLES, MOST_JOINTS = 40_000, 600
"""Of more, a seeded sample is moved."""


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    source, mesh, skeleton = merged(model), stored.mesh_in_blender("mesh"), decoded(stored)
    yield mesh_is_kept(source.mesh, mesh)
    yield only_colors_are_srgb(stored)
    yield values_are(stored, {"height": height_of(source.mesh)})
    yield margins_are(stored, {"mesh": reach_of(skeleton, motion_of(mesh, skeleton))})
    tables, is_artists = Tables(stored, mesh, skeleton), keeps_objects(model, source, stored.settings.hierarchy)
    yield _corners_decode(stored, mesh, tables, is_artists)
    yield tables.hold() if stored.settings.storage == Storage.TEXTURES else _lengths_are_usual(stored, tables)
    wind = Wind(stored)
    yield from _only_wind_moves(wind, mesh, skeleton)
    joints = _Joints(mesh, skeleton)
    yield joints.hold(wind)
    if not is_artists:
        yield joints.are_at_contacts()


def _corners_decode(stored: Stored, mesh: Mesh, tables: Tables, is_artists: bool) -> Finding:
    """Where a corner lies from the pivot that it is given must agree with the sway that it carries."""
    skeleton, spans, data = tables.skeleton, tables.spans, vertex_data(stored)
    labels, distances, sway = skeleton.of_triangle, skeleton.distances(mesh), data["sway"]
    is_wrong = ~((sway > -1e-6) & (sway < 1 + 1e-6))
    if stored.settings.storage == Storage.TEXTURES:
        places, along = texel_places(stored), skeleton.along(mesh)
        is_wrong |= (abs(places - np.floor(places[:, :1]) - 0.5) > 0.01).any(axis=-1)
        lengths, slack = skeleton.farthest(along).clip(0), tables.slack
        is_wrong |= ~skeleton.is_held & (abs(sway * lengths[labels, None] - along.clip(0)) > slack[labels, None])
        is_wrong |= tables.wrong_lengths("axis")[labels, None]
        is_wrong |= abs(data["random"] - tables.randoms[labels, None]) > 1e-5
    else:
        for name in data.keys() - {"sway"}:
            is_wrong |= (data[name] != data[name][:, :1]).reshape(len(labels), 3, -1).any(axis=-1)
        # No corner is nearer to the pivot than its share of the way to the tip allows.
        tips = group_min(np.repeat(labels, 3), np.where(sway > 0.99, distances, np.inf).ravel(), skeleton.count)
        is_wrong |= distances < 0.3 * (sway - 0.01) * np.where(np.isfinite(tips), tips, 0)[labels, None]
        # An artist's X axis may run across a part, and leave its tip beside its pivot.
        is_backward = (tips < 0.2 * spans) & ~skeleton.is_still
        is_wrong |= (is_backward & (is_backward.sum() > 0.5 * np.sum(~skeleton.is_still)) & (not is_artists))[
            labels, None
        ]
        is_wrong |= ~skeleton.is_held & ~((data["random"] > 0) & (data["random"] <= 1))
        if "parent_pivot" in data:
            named = data["parent_pivot"] @ blender_matrix(stored.target)
            is_orphan = np.linalg.norm(named - skeleton.pivots[skeleton.parents][labels, None], axis=-1) > 1e-4 * (
                1 + spans.max()
            )
            is_wrong |= is_orphan & ~skeleton.is_held
    return Finding(
        "elements",
        not is_wrong.any(),
        f"{is_wrong.sum():,} of {is_wrong.size:,} corners do not decode to their own part",
    )


def _lengths_are_usual(stored: Stored, tables: Tables) -> Finding:
    """With no tables, one element stands for each level, and 1 m for a level that has none.

    A level's element reads as one of the level above where it shares its parent's pivot, or where that is still.
    """
    shader = stored.baked.shader
    lengths = numbers([shader.get("blade_length"), *np.ravel(numbers(shader.get("level_lengths")))]).ravel()
    fits = [
        length == 1 or bool((abs(tables.spans[tables.skeleton.levels <= level] - length) <= 0.01 * length).any())
        for level, length in enumerate(lengths)
    ]
    detail = "is that of an element of its level" if all(fits) else "is not that of an element of its level"
    return Finding(
        "lengths",
        all(fits),
        f"{'each' if all(fits) else 'one'} of the shader's lengths, {lengths.round(3).tolist()} m, {detail}",
    )


def _only_wind_moves(wind: Wind, mesh: Mesh, skeleton: Skeleton) -> Iterator[Finding]:
    chosen = np.random.default_rng(0).permutation(len(mesh.triangles))[:MOST_TRIANGLES]
    rest, corners = mesh.positions[mesh.triangles[chosen]], chosen[:, None] * 3 + np.arange(3)
    size = float(np.abs(mesh.positions).max())
    yield at_most(
        "calm",
        "with no wind, the most that a corner moves, in millionths of the size, is",
        1e6 * float(np.abs(wind.moved(rest, corners, (0, 0, 0), 3.0) - rest).max()) / size,
        2.0,
    )
    labels, edges = skeleton.of_triangle[chosen], np.linalg.norm(rest - np.roll(rest, 1, axis=1), axis=-1)
    # Where a limb is welded on or planted, its first ring has to give.
    edges *= ~skeleton.is_held[chosen].any(axis=1, keepdims=True)
    farthest = stretch = 0.0
    for direction, time in WINDS:
        moved = wind.moved(rest, corners, direction, time)
        changes = abs(np.linalg.norm(moved - np.roll(moved, 1, axis=1), axis=-1) - edges) * (edges > 0)
        shares = np.bincount(labels, changes.sum(axis=1)) / (np.bincount(labels, edges.sum(axis=1)) + 1e-4 * size)
        farthest, stretch = (
            np.max([farthest, np.linalg.norm(moved - rest, axis=-1).max()]),
            np.max([stretch, shares.max()]),
        )
    if not skeleton.is_held.all():
        yield at_least(
            "wind",
            "in a strong wind, the most that a corner moves, in thousandths of the size, is",
            1e3 * farthest / size,
            0.1,
        )
    yield at_most(
        "stretch", "in a strong wind, the worst element's edges change by a percentage of", 100 * stretch, 10.0
    )


class _Joints:
    """For a sample of the elements that have a parent: the point of that parent which is nearest to the pivot."""

    def __init__(self, mesh: Mesh, skeleton: Skeleton) -> None:
        self.mesh, self.skeleton, labels = mesh, skeleton, skeleton.of_triangle
        children = np.random.default_rng(0).permutation(np.flatnonzero(skeleton.levels))
        # Branches are few, and matter most.
        self.children = np.concatenate(
            [children[skeleton.levels[children] == level][: MOST_JOINTS // 3] for level in (1, 2, 3)]
        )
        self.order, self.starts = (
            np.argsort(labels, kind="stable"),
            np.concatenate([[0], np.cumsum(np.bincount(labels))]),
        )
        self.spans = skeleton.spans(mesh)
        trees = {parent: self._tree(self._own(parent)) for parent in set(skeleton.parents[self.children].tolist())}
        self.hits = [trees[skeleton.parents[child]].find_nearest(skeleton.pivots[child]) for child in self.children]

    def hold(self, wind: Wind) -> Finding:
        mesh, skeleton, children, slip = self.mesh, self.skeleton, self.children, 0.0
        parents, pivots = skeleton.parents[children], skeleton.pivots[children]
        faces = np.array([self._own(parent)[hit[2]] for parent, hit in zip(parents, self.hits, strict=True)], np.intp)
        rest, gaps = mesh.positions[mesh.triangles[faces]], np.array([hit[3] for hit in self.hits])
        weights = np.array([poly_3d_calc(face.tolist(), hit[0]) for face, hit in zip(rest, self.hits, strict=True)])
        own = [self._own(child)[:, None] * 3 + np.arange(3) for child in children]
        free = np.array([each.ravel()[skeleton.is_held.ravel()[each.ravel()].argmin()] for each in own], np.intp)
        for direction, time in WINDS if len(children) else ():
            contacts = np.einsum(
                "jc,jcx->jx", weights, wind.moved(rest, faces[:, None] * 3 + np.arange(3), direction, time)
            )
            opened = abs(np.linalg.norm(wind.moved(pivots, free, direction, time) - contacts, axis=1) - gaps)
            slip = np.max([slip, ((opened - 0.3 * gaps) / self.spans[parents]).max()])
        return at_most(
            "joints",
            "in a strong wind, the most that a joint opens, as a percentage of its parent's length, is",
            100 * slip,
            2.0,
        )

    def are_at_contacts(self) -> Finding:
        """A root turns about its foot. Another pivot is about as near its parent as any of its part is to any limb."""
        mesh, skeleton = self.mesh, self.skeleton
        trees = {
            level: self._tree(np.flatnonzero(skeleton.levels[skeleton.of_triangle] < level))
            for level in set(skeleton.levels[self.children].tolist())
        }
        is_near = []
        for child, hit in zip(self.children, self.hits, strict=True):
            corners = mesh.positions[np.unique(mesh.triangles[self._own(child)])]
            nearest = min(
                trees[skeleton.levels[child]].find_nearest(point)[3]
                for point in corners[:: -(-len(corners) // 12)].tolist()
            )
            is_near.append(hit[3] < nearest + 0.4 * self.spans[child])
        heights = mesh.positions[mesh.triangles, 2]
        low, high = -skeleton.farthest(-heights), skeleton.farthest(heights)
        is_low = (skeleton.pivots[:, 2] - low <= 0.5 * (high - low) + 1e-3 * self.spans)[
            (skeleton.levels == 0) & skeleton.has_children
        ]
        levels = skeleton.levels[self.children]
        shares = [
            np.mean(each)
            for each in (is_low, *(np.array(is_near)[levels == level] for level in (1, 2, 3)))
            if len(each)
        ]
        return at_least(
            "pivots",
            "in the worst level, the share of pivots that lie where their part is attached is",
            min(shares, default=1.0),
            0.7,
        )

    def _own(self, element: int) -> Array:
        return self.order[self.starts[element] : self.starts[element + 1]]

    def _tree(self, triangles: Array) -> Any:
        return part_tree(self.mesh.positions, self.mesh.triangles[triangles])
