"""The maps that lie in the layout: what the character shows at each texel, carried on into the gaps."""

import math

import numpy as np

from ...core.arrays import Array
from ...core.distance import nearest_texels
from ...core.groups import members
from ...core.mesh import Mesh
from ...core.mips import MipChain
from ...core.texture import TABLE, Content, Sampling, Texture, to_bytes, to_srgb
from ...shading.backends.arrays import evaluate
from ...shading.library.toon import toon_albedo
from ..common.characters.map_settings import MapSettings
from ..common.characters.probing import Probed, Prober
from ..common.characters.roles import Role
from .colors import outline_colors
from .highlight import Scalp, shine
from .parts import Piece, id_bytes, piece_labels
from .texels import owners_of, points_at

FLAT = Sampling(mipmaps=False)
"""Mips would mix parts that only the layout has put side by side."""
NOTHING_BAKED = np.zeros((4, 4, 4), np.uint8)
OFF_COLOR, MOST_OFF_COLOR = 0.06, 0.2
"""In sRGB, and the share of a piece that may be so far off before its colour is baked."""
COLOR, FINISH, PART, SHINE, IS_BAKED = slice(0, 3), slice(3, 5), 5, 6, 7


def painted(
    mesh: Mesh, uv: Array, pieces: list[Piece], scalp: Scalp | None, prober: Prober, settings: MapSettings, seed: int
) -> dict[str, Texture]:
    size, ids = settings.size, id_bytes(sum(len(each.colors) for each in pieces))
    owners, values = owners_of(uv, size), np.zeros((size * size, 8), np.uint8)
    places = _texels_of(pieces, owners)
    for piece, texels, probed in zip(pieces, places, _probed(mesh, uv, pieces, owners, places, prober), strict=True):
        if not len(texels):
            continue
        values[texels, COLOR], values[texels, FINISH] = to_bytes(to_srgb(probed.color)), to_bytes(probed.finish)
        values[texels, PART], values[texels, IS_BAKED] = ids[piece.ids(probed.color)], 255 * _needs_baking(piece)
        if scalp and piece.role == Role.HAIR:
            points = points_at(mesh, uv, owners[texels], texels, size)
            values[texels, SHINE] = to_bytes(shine(points.positions, scalp, settings, seed))
    rows, columns = nearest_texels((owners >= 0).reshape(size, size))
    return _textures(values.take(rows * size + columns, axis=0), settings)


def _texels_of(pieces: list[Piece], owners: Array) -> list[Array]:
    """Each piece's, as flat indices."""
    labels = np.append(piece_labels(pieces), len(pieces)).astype(np.uint8)
    return members(labels[owners], len(pieces))


def _probed(
    mesh: Mesh, uv: Array, pieces: list[Piece], owners: Array, places: list[Array], prober: Prober
) -> list[Probed]:
    """At each piece's texels, or once for a plain one. A render has a fixed cost, so all pieces share one."""
    found = [each.probed.picked(np.zeros(1, int)) for each in pieces]
    varied = [index for index, each in enumerate(pieces) if not each.is_plain and len(places[index])]
    if varied:
        texels, ends = np.concatenate([places[each] for each in varied]), np.cumsum([len(places[at]) for at in varied])
        whole = prober.at(points_at(mesh, uv, owners[texels], texels, math.isqrt(len(owners))))
        for index, end in zip(varied, ends.tolist(), strict=True):
            found[index] = _seen(pieces[index], whole.picked(slice(end - len(places[index]), end)))
    return found


def _seen(piece: Piece, probed: Probed) -> Probed:
    """A cut-out texel takes the piece's commonest colour. So does a swatch of a pattern, which one ray cannot tell."""
    usual = ~probed.is_there | (len(probed.color) == 1 and len(piece.colors) == 1)
    probed.color[usual], probed.finish[usual] = piece.colors[0], np.median(piece.probed.finish, axis=0)
    return probed


def _needs_baking(piece: Piece) -> bool:
    """Whether its material does more to its colour than an image, a tint and a vertex colour can."""
    unbaked = {"map_uv": (0.0, 0.0), "v_up": 0.0, "base_color_map": MipChain(NOTHING_BAKED)}
    lent = evaluate(toon_albedo, piece.look.inputs(piece.points) | unbaked)["color"]
    is_off = np.abs(to_srgb(lent) - to_srgb(piece.probed.color)).max(axis=1) > OFF_COLOR
    return bool(np.mean(is_off & piece.probed.is_there) > MOST_OFF_COLOR)


def _textures(values: Array, settings: MapSettings) -> dict[str, Texture]:
    places = ((np.arange(2 * settings.outline_size) + 0.5) / (2 * settings.outline_size) * len(values)).astype(int)
    colors = MipChain(values[places][:, places, COLOR], srgb=True)
    small = colors.texel(*np.indices((settings.outline_size,) * 2)[::-1], level=1)[..., :3]
    baked = values[..., [0, 1, 2, IS_BAKED]] if values[..., IS_BAKED].any() else NOTHING_BAKED
    return {
        "parts": Texture(values[..., [PART]], sampling=TABLE),
        "mask": Texture(np.dstack([np.full(values.shape[:2], 255, np.uint8), values[..., FINISH]]), sampling=FLAT),
        "highlight": Texture(values[..., [SHINE]], sampling=FLAT),
        "outline_color": Texture(
            to_bytes(to_srgb(outline_colors(small, settings.outline_darkness))), Content.COLOR, FLAT
        ),
        "base_color": Texture(baked, Content.COLOR, FLAT),
    }
