"""Holds each blade against the shape that it was copied from, by what turning, leaning and scaling leave alone."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, dots, normalized
from ...core.baked import blender_matrix
from ...core.findings import Finding, at_most
from ...core.mesh import Mesh, area_vectors
from ...core.rows import matching_rows
from ..common.corner_rows import probed
from ..common.plants.decoding import vertex_data
from ..stored import Stored
from .stand import TINTS
from .stock import Stock

FEW_BLADES = 30
STRAYS = 2.0
"""In percent. A field's plants are found again, and rounding may give a few other roots."""


def blades_are_copies(stored: Stored, mesh: Mesh, stock: Stock) -> Iterator[Finding]:
    data, chosen, corners = vertex_data(stored), probed(len(mesh.triangles)), stock.triangles
    if len(mesh.uvs) < len(stock.uvs) or len(mesh.colors) != len(stock.colors):
        yield Finding("copies", False, "the mesh lacks a UV map or a colour layer of its blades")
        return
    pivots, spreads = (data[name][chosen] @ blender_matrix(stored.target) for name in ("pivot", "spread"))
    offsets = mesh.positions[mesh.triangles[chosen]] - pivots
    uvs, (tinted, *colors) = ([each[chosen] for each in layers.values()] for layers in (mesh.uvs, mesh.colors))
    untinted, *originals = (each[corners] for each in stock.colors.values())
    found = _lasting(offsets, spreads, data["sway"][chosen], *uvs[: len(stock.uvs)], *colors)
    known = _lasting(
        stock.offsets[corners], stock.spreads[corners], stock.sway[corners], *stock.uvs.values(), *originals
    )
    # Far from the origin, a float holds a blade's shape less well.
    rounding = 1e-6 * float(np.abs(mesh.positions).max() / np.median(stock.lengths))
    slack = np.full(known.shape[1], 1e-3 + rounding) * np.maximum(np.median(abs(known), axis=0), 1)
    slack[len(slack) - 12 * len(colors) :] = 0.01
    is_stray = matching_rows(found, known, slack) < 0
    what = "the percentage of triangles whose UVs, colours, sway or spread are no source blade's is"
    yield at_most("copies", what, 100 * float(is_stray.mean()), STRAYS)
    # A tint darkens each channel by up to some factor, which in logarithms is a slack about its middle.
    darkest = np.tile(np.log(np.append(1 + (TINTS.min(axis=0) - 1) * stored.settings.color_range, 1)), 3)
    found = np.hstack([found, _logarithms(tinted) - darkest / 2])
    is_stray = matching_rows(found, np.hstack([known, _logarithms(untinted)]), np.append(slack, 0.03 - darkest / 2)) < 0
    what = "the percentage of triangles whose colour is not their blade's, tinted from lush to dry, is"
    yield at_most("tints", what, 100 * float(is_stray.mean()), STRAYS)
    yield _normals_suit(mesh, chosen, stock, stored.settings.soften, len(np.unique(data["rank"][chosen, 0])))


def _lasting(offsets: Array, spreads: Array, *layers: Array) -> Array:
    """A row for each triangle."""
    sizes = np.linalg.norm(offsets, axis=-1).max(axis=1, keepdims=True) + 1e-12
    widths, outward = np.linalg.norm(spreads, axis=-1) / sizes, np.einsum("tcj,tcj->tc", offsets, spreads) / sizes**2
    return np.hstack([each.reshape(len(offsets), -1) for each in (widths, outward, *layers)])


def _logarithms(colors: Array) -> Array:
    return np.log(colors.clip(0) + 0.004).reshape(len(colors), -1)


def _normals_suit(mesh: Mesh, chosen: Array, stock: Stock, soften: float, blades: int) -> Finding:
    """Softened ones all point upward. Others keep their angle to their face, but for the bending."""
    normals = mesh.corner_normals()[chosen]
    if soften:
        faces, level = (
            normalized(area_vectors(mesh.positions[mesh.triangles[chosen]]))[:, :2],
            normals.mean(axis=1)[:, :2],
        )
        # Seen from above they keep some of their face's direction, so they fit it no better with X and Y exchanged.
        own, exchanged = (dots(faces, each) for each in (level, level[:, ::-1]))
        chance = 3 * float(np.std(exchanged)) / blades**0.5 + 0.02
        is_turned = blades >= FEW_BLADES and abs(exchanged.mean()) - abs(own.mean()) > chance
        downward = float(np.mean(normals[..., 2] < -0.01))
        detail = f"{downward:.1%} point downward, and they {'do not ' * bool(is_turned)}face as their blades do"
        return Finding("normals", downward < 0.001 and not is_turned, detail)

    def squareness(corners: Array, normals: Array) -> float:
        return float(abs(np.einsum("tj,tcj->tc", normalized(area_vectors(corners)), normals)).mean())

    loss = squareness(stock.offsets[stock.triangles], stock.normals[stock.triangles])
    loss -= squareness(mesh.positions[mesh.triangles[chosen]], normals)
    return at_most("normals", "the mean cosine to their faces is less than the source's by", loss, 0.2)
