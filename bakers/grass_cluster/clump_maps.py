"""The clumps as textures that tile, for engines that grow their grass on the GPU."""

import numpy as np

from ...core.arrays import Array, blocks, in_threads
from ...core.texture import Sampling, Texture, to_bytes
from .clumps import Clumps

CELLS = Sampling(wrap=True, mipmaps=False, filtered=False, exact=True)
REACH = 2.0
"""The longest way to a site that the map holds, in spacings."""
TEXELS_AT_ONCE = 1 << 16


def clump_maps(clumps: Clumps, size: int) -> dict[str, Texture]:
    """Seen from above: +X is to the right, and Blender's +Y up."""
    centers, table = (np.arange(size) + 0.5) / size * clumps.side, to_bytes(np.stack(clumps.traits, axis=1))

    def rows(block: slice) -> Array:
        places = np.stack(np.meshgrid(centers, centers[::-1][block]), axis=-1).reshape(-1, 2)
        labels, ways = clumps.nearest(places + clumps.corner)
        return np.hstack([table[labels], to_bytes(ways * (0.5, -0.5) / (REACH * clumps.spacing) + 0.5)])

    texels = np.concatenate(in_threads(rows, blocks(size, TEXELS_AT_ONCE // size))).reshape(size, size, -1)
    return {
        "clumps": Texture(np.ascontiguousarray(texels[..., [5, 6, 4]]), sampling=CELLS),
        "traits": Texture(np.ascontiguousarray(texels[..., :4]), sampling=CELLS),
    }
