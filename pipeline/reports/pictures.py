"""A bake's pictures for the page: the source, the result beside it, and each texture. None needs a GPU."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ...bakers import baker_of
from ...bakers.declaration import Sources
from ...bakers.stored import Stored
from ...core.arrays import Array, normalized
from ...core.channels import Channel
from ...core.curves import Curves
from ...core.maps import Maps
from ...core.mesh import Mesh, halved
from ...core.mips import MipChain
from ...core.motion import Motion
from ...core.sphere import smallest_sphere
from ...core.texture import Content
from ...core.views import Views
from ...shading.material import Material
from .checked import Picture
from .drawing import LIGHT, Drawn, Shader
from .thumbnails import ICON, VIEW, jpeg, lit, shrunk, thumbnail

if TYPE_CHECKING:  # Maps need no Blender.
    from ...scene.model import Model

TOWARD, OVER_PLANE = normalized(np.array([0.55, -0.85, 0.42])), normalized(np.array([0.0, -0.5, 0.87]))
FINER = 2
"""Pixels that are drawn along each one that is shown."""
MOST_TEXTURES = 12
UNDRAWN = "could not be drawn"
PLANE_UVS = 1.5
"""A bake with no mesh is laid over this much of a plane, so that its repeats show."""


def icon_and_pictures(kind: str, stored: Stored, source: Any) -> tuple[bytes, tuple[Picture, ...]]:
    """`source` is None where it could not be loaded."""
    views: dict[str, Array] = {}
    try:
        with np.errstate(all="ignore"):
            views.update(_views(stored, baker_of(kind).load().material(stored.settings, stored.baked), source))
    except Exception:  # Files that are damaged enough defeat their shader. The findings say why, and must not be lost.
        views[UNDRAWN] = np.full((1, 1, 3), 0.5)
    textures = {
        f"{role}\n{each.pixels.shape[1]}x{each.pixels.shape[0]}": thumbnail(each.pixels)
        for role, each in list(stored.baked.textures.items())[:MOST_TEXTURES]
    }
    pictures = [Picture(caption, jpeg(each), caption in textures) for caption, each in (views | textures).items()]
    results = [each for caption, each in (views | textures).items() if caption != "source"]
    return jpeg(shrunk(results[0], ICON)) if results else b"", tuple(pictures)


def _views(stored: Stored, material: Material, source: Any) -> Iterator[tuple[str, Array]]:
    main = source.main if isinstance(source, Sources) else source
    model = main.model if isinstance(main, Motion | Curves) else None if isinstance(main, Maps) else main
    view = _framing(model.points(), TOWARD) if model else None
    if model and view:
        yield "source", lit(_traced(model, view), view.axes[0, 2], LIGHT)
    maps = main.by_role if isinstance(main, Maps) else {}
    if maps:
        yield "source", thumbnail(maps.get("color", next(iter(maps.values()))).pixels, VIEW)
    if not stored.baked.meshes:
        own = {role: MipChain(each.pixels, each.content == Content.COLOR, True) for role, each in maps.items()}
        yield "runtime shader", _on_plane(Shader(stored, material, "", own))
    roles = list(stored.baked.meshes)
    for role in dict.fromkeys([*roles[:1], *roles[-1:]]):
        shader, mesh = Shader(stored, material.others.get(role, material), role, {}), stored.mesh_in_blender(role)
        mesh = shader.moved(mesh, TOWARD)
        # A result that stands in for its source shares its frame, so that a wrong size or place shows.
        own_view = view if view and not isinstance(source, Sources) else _framing(mesh.positions, TOWARD)
        dressed = _dressed(mesh, model) if model and f"{role}_color" not in stored.baked.textures else None
        drawn = _traced(dressed, own_view) if dressed else shader.drawn(mesh, own_view)
        yield f"{role}, {len(mesh.triangles):,} triangles", lit(drawn, own_view.axes[0, 2], LIGHT)


def _framing(points: Array, toward: Array) -> Views:
    """Close round the points, with square pixels."""
    tight = Views.tight(points, toward[None], VIEW * FINER, margin=0.07)
    width = max(np.ptp(tight.xs), np.ptp(tight.ys))
    across = np.linspace(-0.5, 0.5, VIEW * FINER)[None] * width
    return replace(tight, xs=tight.xs.mean() + across, ys=tight.ys.mean() - across)


def _on_plane(shader: Shader) -> Array:
    points, triangles = np.array([(-1.0, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]), halved(np.arange(4)[None])
    plane = Mesh(
        points * PLANE_UVS / 2, triangles, {"UV": (points[triangles, :2] + 1) * PLANE_UVS / 2}, has_tangents=True
    )
    view = _framing(plane.positions * 0.74, OVER_PLANE)
    return lit(shader.drawn(plane, view), OVER_PLANE, LIGHT)


def _traced(model: Model, view: Views) -> Drawn:
    """Only Cycles, on the CPU, knows the colours and the cut-outs of the user's own materials."""
    from ...scene.scratch import scratch_data
    from ...scene.view_capture import ViewCapture

    with scratch_data():
        found = ViewCapture(model, smallest_sphere(model.points()), (Channel.COLOR, Channel.NORMAL)).pinpoints(view)
    return Drawn(found.coverage[0], found.dense(Channel.COLOR)[0], normalized(found.dense(Channel.NORMAL)[0]))


def _dressed(mesh: Mesh, model: Model) -> Model | None:
    """A mesh that wears the source's materials, in those. None for any other."""
    from ...scene.merge import merged
    from ...scene.wearing import as_model, wearing, wears_materials_of

    return as_model(wearing(mesh, merged(model).mesh), model) if wears_materials_of(mesh, model) else None
