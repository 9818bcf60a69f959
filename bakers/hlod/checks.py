"""Holds an HLOD's files against its source: the IDs as an engine will read them, and what the shader does with them."""

from collections.abc import Iterator

import numpy as np

from ...core.arrays import Array, dots
from ...core.baked import blender_matrix, target_matrix
from ...core.channels import ALPHA_CUT
from ...core.errors import InputError
from ...core.findings import Finding, at_least
from ...core.groups import group_sums
from ...core.mesh import Mesh, area_vectors
from ...core.mips import MipChain
from ...core.tangents import uv_areas
from ...core.texture import full_scale
from ...scene.model import Model
from ...shading.backends.arrays import evaluate
from ..common.fitting.maps import MAPS
from ..common.recorded import only_colors_are_srgb, values_are
from ..stored import Stored
from .encoding import WIDTH, WITNESS, color_bytes, ids_in
from .ledger import Entry, from_document
from .map_checks import MISFIT, maps_match, proxy_maps_match
from .measures import PROXY_MAPS, bounds_by, centers_by, outline_likeness, piece_bounds
from .shader import collapse_destroyed

ID_BITS = 16
PROBES = 20_000
ROUNDING = 1e-6
"""As a share of the largest coordinate."""


def check(stored: Stored, model: Model) -> Iterator[Finding]:
    baked = stored.baked
    if not ({"mesh", "proxy"} <= baked.meshes.keys() and "pieces" in baked.documents):
        raise InputError("The bake lacks its mesh, its proxy or its table of pieces. Bake again.")
    mesh, entries = stored.mesh_in_blender("mesh"), from_document(baked.documents["pieces"]).entries
    detail = f"the mesh has {len(mesh.materials)}, and {len(mesh.triangles):,} triangles"
    is_within = len(mesh.triangles) <= (stored.settings.triangles or len(mesh.triangles))
    yield Finding("one material", len(mesh.materials) == 1 and is_within, detail)
    yield (table := _table_lists_pieces(entries, model, baked.documents["pieces"]["next_id"]))
    yield (colors := _colors_are_intact(mesh))
    if table.passed and colors.passed:
        color = next(iter(mesh.colors.values()))
        yield _vertices_have_ids(stored, mesh, ids_in(color), entries, model)
        yield _texels_destroy(stored, baked.meshes["mesh"], color)
        yield _bounds_are_true(stored, model)
    yield only_colors_are_srgb(stored, "color", "proxy_color")
    yield values_are(stored, {"state_width": WIDTH})
    yield from _proxy_holds(stored, mesh)
    proxy = stored.mesh_in_blender("proxy")
    yield (surface := _can_be_drawn("surface", stored, mesh, MAPS, stored.settings.size))
    yield (far := _can_be_drawn("proxy surface", stored, proxy, PROXY_MAPS, stored.settings.proxy_size))
    if surface.passed and table.passed and colors.passed:
        by_name, ids = {each.name: each.id for each in entries}, ids_in(next(iter(mesh.colors.values())))[:, 0]
        yield from maps_match(stored, mesh, ids, np.array([by_name[piece.name] for piece in model.pieces]), model)
    if far.passed:
        yield from proxy_maps_match(stored, proxy, mesh, model)


def _table_lists_pieces(entries: list[Entry], model: Model, next_id: int) -> Finding:
    ids = {each.name: each.id for each in entries}
    copies = {each.name: each.copied_id for each in entries}
    wrong = sorted(ids.keys() ^ {piece.name for piece in model.pieces}) or [
        piece.name
        for piece in model.pieces
        if (piece.claim == 0) != (ids[piece.name] == 0)
        or ids[piece.name] >= next_id
        or (piece.claim and piece.claim not in (ids[piece.name], copies[piece.name]))
    ]
    detail = f"it disagrees with the source about {_some(wrong)}" if wrong else f"it lists all {len(ids):,} pieces"
    return Finding("table", not wrong, detail)


def _colors_are_intact(mesh: Mesh) -> Finding:
    if not mesh.colors:
        return Finding("colours", False, "the mesh has no vertex colours")
    color = next(iter(mesh.colors.values()))
    rounded, truncated = color_bytes(color), color_bytes(color, rounding=0)
    if len(moved := rounded[..., 2][rounded[..., 2] != WITNESS]):
        return Finding("colours", False, f"blue is {moved[0]} and not {WITNESS}, as after a conversion to or from sRGB")
    differing = int((rounded != truncated).any(axis=2).sum())
    return Finding("colours", not differing, f"{differing} corners get another ID by truncation than by rounding")


def _vertices_have_ids(stored: Stored, mesh: Mesh, ids: Array, entries: list[Entry], model: Model) -> Finding:
    """Each ID's triangles are those that the table lists, and lie where the source has that piece."""
    if mixed := int((ids != ids[:, :1]).any(axis=1).sum()):
        return Finding("ids", False, f"{mixed} triangles have corners of different pieces")
    ids, count = ids[:, 0], WIDTH**2
    by_name, listed = {each.name: each.id for each in entries}, np.array([each.id for each in entries])
    counts, centers = _recorded(stored, "triangles"), _recorded(stored, "center", 3)
    wanted = np.bincount(listed, counts, count)
    middles = group_sums(listed, centers @ blender_matrix(stored.target) * counts[:, None], count)
    is_wrong = np.bincount(ids, minlength=count) != wanted
    off_center = np.abs(centers_by(ids, mesh, count) - middles / np.maximum(wanted, 1)[:, None]).max(axis=1)
    is_wrong |= off_center > 2e-5 + ROUNDING * np.abs(mesh.positions).max()
    owners = np.repeat([by_name[piece.name] for piece in model.pieces], 2)
    present = np.flatnonzero((wanted > 0) & ~is_wrong)
    source = bounds_by(owners, piece_bounds(model).reshape(-1, 3), count)[present]
    own = bounds_by(np.repeat(ids, 3), mesh.positions[mesh.triangles].reshape(-1, 3), count)[present]
    is_wrong[present] = np.abs(own - source).max(axis=(1, 2)) > MISFIT * np.linalg.norm(np.ptp(source, axis=1), axis=1)
    names = {each.id: each.name for each in entries}
    wrong = [names.get(number, f"ID {number}") for number in np.flatnonzero(is_wrong).tolist()]
    detail = f"the triangles of {_some(wrong)} are not that piece's" if wrong else "every vertex has its piece's ID"
    return Finding("ids", not wrong, detail)


def _recorded(stored: Stored, key: str, *shape: int) -> Array:
    rows = stored.baked.documents["pieces"]["pieces"]
    try:
        return np.array([row[key] for row in rows], float).reshape(len(rows), *shape)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"The table of pieces lacks a piece's {key!r}. Bake again.") from error


def _bounds_are_true(stored: Stored, model: Model) -> Finding:
    rows = {row["name"]: index for index, row in enumerate(stored.baked.documents["pieces"]["pieces"])}
    listed = _recorded(stored, "bounds", 2, 3)[[rows[piece.name] for piece in model.pieces]]
    true = np.sort(piece_bounds(model) @ target_matrix(stored.target), axis=1)
    wrong = int((np.abs(listed - true) > 1e-4 * (1 + np.abs(true).max())).any(axis=(1, 2)).sum())
    return Finding("bounds", not wrong, f"those of {wrong} pieces differ from the source's")


def _can_be_drawn(name: str, stored: Stored, mesh: Mesh, roles: tuple[str, ...], side: int) -> Finding:
    """Over the mesh's area. It finds blank maps, lost UVs and a mesh that is inside out."""
    vectors, uv = area_vectors(mesh.positions[mesh.triangles]), next(iter(mesh.uvs.values()), None)
    if uv is None or not set(roles) <= stored.baked.textures.keys():
        return Finding(name, False, "it lacks its UVs or a map")
    if any(stored.baked.textures[role].pixels.shape[:2] != (side, side) for role in roles):
        return Finding(name, False, f"a map is not {side} pixels square")
    random, areas = np.random.default_rng(0), np.linalg.norm(vectors, axis=1).astype(np.float64)
    chosen = random.choice(len(areas), PROBES, p=areas / areas.sum())
    u, v = np.einsum("ni,nij->jn", random.dirichlet(np.ones(3), PROBES), uv[chosen])
    color, normal = (stored.sampler(role).sample(u, 1 - v, np.zeros(PROBES)) for role in roles[:2])
    outward = dots(vectors[chosen], mesh.corner_normals()[chosen].sum(axis=1)) > 0
    shares = [
        each.mean() for each in (outward, uv_areas(uv[chosen]) != 0, normal[:, 2] >= 0.5, color[:, 3] >= ALPHA_CUT)
    ]
    detail = "{:.0%} faces as its normals do, {:.0%} has UVs, {:.0%} has a usable normal map, and {:.0%} is opaque"
    return Finding(name, bool(min(shares[:3]) > 0.9 and shares[3] > 0), detail.format(*shares))


def _texels_destroy(stored: Stored, mesh: Mesh, color: Array) -> Finding:
    """The shader reads one texel, so blackening by each bit of the ID, set and clear, tries every ID at once."""
    pixels = stored.baked.textures["state"].pixels
    rows, columns = pixels.shape[:2]
    ids, numbers = ids_in(color), np.arange(rows * columns).reshape(rows, columns, 1)
    if columns != WIDTH or numbers.size <= ids.max() or (pixels != full_scale(pixels)).any():
        return Finding("state", False, f"it is not all white, or not {WIDTH} wide with a texel for the ID {ids.max()}")
    corners, is_wrong = mesh.positions[mesh.triangles].astype(np.float32), np.zeros(ids.shape, bool)
    for bit, value in np.ndindex(ID_BITS, 2):
        state = MipChain(pixels * ((numbers >> bit) & 1 != value), srgb=False, wrap=False)
        moved = evaluate(collapse_destroyed, {"position": corners, "vertex_color": color[..., :3], "state": state})
        stands = ((ids >> bit) & 1 != value) | (ids == 0)
        is_wrong |= (moved["result"] != corners * stands[..., None]).any(axis=2)
    wrong, tried = np.unique(ids[is_wrong]), np.count_nonzero(np.unique(ids))
    return Finding(
        "state", not len(wrong), f"for {tried - len(wrong):,} of {tried:,} IDs, a black texel removes just that piece"
    )


def _proxy_holds(stored: Stored, hlod: Mesh) -> Iterator[Finding]:
    proxy, most = stored.mesh_in_blender("proxy"), stored.settings.proxy_triangles
    detail = f"it has {len(proxy.triangles)} triangles of at most {most}, and {len(proxy.colors)} colour layers"
    yield Finding("proxy", len(proxy.triangles) <= most and not proxy.colors, detail)
    recorded = stored.baked.metrics.get("proxy_likeness")
    if not isinstance(recorded, int | float):
        raise InputError("The record lacks the proxy's likeness. Restore it, or bake again.")
    yield at_least("proxy outline", "its overlap with the HLOD's is", outline_likeness(proxy, hlod), recorded - 0.01)


def _some(names: list[str]) -> str:
    return repr(names[0]) + f" and {len(names) - 1:,} more" * (len(names) > 1)
