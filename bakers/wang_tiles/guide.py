"""A small summary of all the maps, in which a patch is compared with every place of the source at once."""

import numpy as np

from ...core.arrays import Array
from ...core.texture import to_floats
from .exemplar import Exemplar
from .scaling import reduced

FEATURES, ALIGNED_FEATURES = 4, 1
FLAT = np.float32(1e-4)
"""Added to every step, so that a flat map's are all usual."""
TILE_TEXELS = 64, 16
"""The most and the fewest that a tile has in the guide."""
TEXELS = 256**2
"""What the whole guide is kept to, as far as that allows."""


class Guide:
    """The source's strongest principal components, with no mean and a total variance of 1."""

    def __init__(self, exemplar: Exemplar, tile: int) -> None:
        fitting = 2 ** max(round(np.log2(exemplar.shape[0] * exemplar.shape[1] / TEXELS) / 2 + 0.01), 0)
        self.scale = max(tile // TILE_TEXELS[0], min(fitting, tile // TILE_TEXELS[1]), 1)
        planes = exemplar.reduced(self.scale)
        self.mean = planes.mean(axis=(1, 2), keepdims=True)
        weighted = (planes - self.mean) * exemplar.weights[:, None, None]
        variances, axes = np.linalg.eigh(np.einsum("aij,bij->ab", weighted, weighted) / weighted[0].size)
        total = max(variances[-FEATURES:].sum(), 1e-6)
        self.projection = (axes[:, -FEATURES:].T * exemplar.weights / np.sqrt(total)).astype(np.float32)
        self.features = self._projected(planes)
        self.shape = self.features.shape[1:]
        self.spectra = np.fft.rfft2(self.features)
        steps = np.array([_steps(exemplar, axis, self.scale) for axis in (0, 1)]) + FLAT
        self.steps = steps / steps.mean(axis=(3, 2), keepdims=True)
        """Down and across, for each map: the step into each of the guide's texels, over that map's mean step."""

    def of(self, planes: Array) -> Array:
        """A patch's features."""
        return self._projected(reduced(np.moveaxis(planes, 0, -1), self.scale))

    def strongest(self, planes: Array) -> Array:
        """A patch's strongest features, at its full size."""
        return self._projected(planes, ALIGNED_FEATURES)

    def window(self, planes: Array, place: Array, shape: tuple[int, ...]) -> Array:
        """A rectangle of planes of the guide's shape, which wraps as the sums below do."""
        rows, columns = ((place[axis] + np.arange(shape[axis])) % self.shape[axis] for axis in (0, 1))
        return planes[..., rows[:, None], columns]

    def products(self, kernel: Array) -> Array:
        """For each place of a kernel's top left corner, the sum of its products with the features under it."""
        return np.fft.irfft2((self.spectra * self._spectrum(kernel)).sum(axis=0), self.shape)

    def sums(self, planes: Array, weights: Array) -> Array:
        """Likewise, the weighted sum of any planes of the guide's shape."""
        return np.fft.irfft2(np.fft.rfft2(planes) * self._spectrum(weights), self.shape)

    def _spectrum(self, kernel: Array) -> Array:
        return np.fft.rfft2(kernel.astype(np.float32), self.shape).conj()

    def _projected(self, planes: Array, count: int = FEATURES) -> Array:
        return np.einsum("fc,cij->fij", self.projection[-count:], planes - self.mean)


def _steps(exemplar: Exemplar, axis: int, scale: int) -> Array:
    planes = []
    for each in exemplar.maps.values():
        pixels = each.pixels.swapaxes(0, axis)
        rows, columns = pixels.shape[0] // scale, pixels.shape[1] // scale
        # Two texels along each of the guide's are enough, since they are summed along a whole border.
        stride = scale // 2 if scale % 2 == 0 else scale
        lines, starts = pixels[:, : columns * scale : stride], np.arange(rows) * scale
        steps = abs(to_floats(lines[starts]) - to_floats(lines[starts - 1])).reshape(rows, columns, -1)
        planes.append((np.einsum("ijk->ij", steps) / steps.shape[2]).swapaxes(0, axis))
    return np.array(planes)
