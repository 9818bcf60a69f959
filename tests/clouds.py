"""Independent answers for the clouds' tests."""

import numpy as np

from bakehouse.core.arrays import normalized


def random_walks(extinction, starts, to_sun, albedo, paths):
    """The mean scattered radiance at some points, under a sun whose white wall has 1. Voxel i spans i to i + 1."""
    random, most = np.random.default_rng(0), extinction.max()

    def at(places):
        is_inside = ((places >= 0) & (places < extinction.shape)).all(axis=-1)
        cells = np.clip(places, 0, np.array(extinction.shape) - 1).astype(int)
        return extinction[tuple(np.moveaxis(cells, -1, 0))] * is_inside, is_inside

    places, owners = np.repeat(starts, paths, axis=0), np.repeat(np.arange(len(starts)), paths)
    ways, weights, total = normalized(random.normal(size=places.shape)), np.ones(len(places)), np.zeros(len(starts))
    to_light = np.arange(0.25, np.linalg.norm(extinction.shape), 0.5)[:, None] * to_sun
    while len(places):
        places = places + ways * random.exponential(1 / most, (len(places), 1))
        found, is_inside = at(places)
        hits = np.flatnonzero(random.random(len(places)) * most < found)
        weights[hits] *= albedo
        np.add.at(total, owners[hits], weights[hits] * np.exp(-0.5 * at(places[hits, None] + to_light)[0].sum(1)) / 4)
        ways[hits] = normalized(random.normal(size=(len(hits), 3)))
        places, ways, weights, owners = (each[is_inside] for each in (places, ways, weights, owners))
    return total / paths
