"""Each texel's four neighbours, as one array of links.

Link `way * count + texel` holds the same kind of number: the texel that it leads to, and the way to go on from there.
So indexing the links by themselves gives steps that are twice as long. A link that is cut turns back on the spot.
"""

import numpy as np

from ....core.arrays import Array

WAYS = ((1, 0), (-1, 0), (0, 1), (0, -1))
"""Columns and rows."""


def image_links(height: int, width: int) -> Array:
    """Of an image whose left and right sides meet."""
    numbers = np.arange(height * width, dtype=np.int32).reshape(height, width)
    links = np.stack([np.roll(numbers, (-y, -x), (0, 1)) + way * numbers.size for way, (x, y) in enumerate(WAYS)])
    return cut(links.ravel(), np.concatenate([numbers[-1] + 2 * numbers.size, numbers[0] + 3 * numbers.size]))


def turned_back(links: Array, count: int) -> Array:
    """What some links hold once they are cut."""
    way, texel = np.divmod(links, count)
    return (way ^ 1) * count + texel


def cut(links: Array, which: Array) -> Array:
    links = links.copy()
    links[which] = turned_back(which, len(links) // 4)
    return links


def neighbours(links: Array) -> Array:
    """(4, texels)."""
    return (links % (len(links) // 4)).reshape(4, -1)
