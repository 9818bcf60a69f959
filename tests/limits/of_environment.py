"""The limits of skies, clouds and baked light."""

from pathlib import Path

import build
import lit_scenes
import numpy as np

from bakehouse.core.images import write_image

from . import refused, saved


def lit_crate():
    lit_scenes.world(1.0), build.cube(size=4)
    return saved()


def image(pixels):
    write_image(Path("sky.exr"), pixels.astype(np.float32))
    return "sky.exr"


@refused("no power of two", "Use 4096")
def cloud_noise_that_would_not_tile():
    return "cloud-layers", "--size", 4000


@refused("the limit is 16,777,216")
def many_large_billboards():
    return "cloud-volume", "--size", 320, "--billboards", 64, "--billboard-size", 1024


@refused("Six faces of 2048", "--layout panorama")
def cube_past_the_largest_texture():
    return "sky", lit_crate(), "--layout", "cube", "--size", 8192


@refused("a row of cube faces")
def cube_for_a_panorama():
    return "sky", image(np.ones((64, 384, 3))), "--size", 8192


@refused("not numbers")
def panorama_of_no_numbers():
    return "sky", image(np.full((512, 1024, 3), np.nan)), "--size", 8192


@refused("largely negative")
def negative_panorama():
    return "sky", image(-np.ones((512, 1024, 3))), "--size", 8192


@refused("No light reaches the viewpoint")
def large_view_of_the_dark():
    return "sky", lit_crate(), "--size", 8192, "--samples", 4096


@refused("covers no texel")
def wall_for_a_ground():
    lit_scenes.plane(rotation=(np.pi / 2, 0, 0))
    return "height-map", saved(), "--size", 8192, "--color-size", 4096


for kind in ("lightmap", "light-probes"):

    @refused("the limit is 8", name=f"nine_scenarios_for_{kind}")
    def _(kind=kind):
        return kind, lit_crate(), "--scenarios", ",".join("abcdefghi")

    @refused("has no light", name=f"no_light_for_{kind}")
    def _(kind=kind):
        build.cube()
        return kind, saved(), "--samples", 16_384


@refused("charts do not fit")
def padding_wider_than_the_lightmap():
    return "lightmap", lit_crate(), "--size", 64, "--padding", 32


@refused("the limit is 32,768")
def probes_a_hair_apart():
    return "light-probes", lit_crate(), "--spacing", 1e-9


@refused("the limit is 64")
def many_probe_volumes():
    for _ in range(65):
        lit_scenes.volume((2, 2, 2))
    return "light-probes", lit_crate()


@refused("a map of 9x16384")
def probes_past_the_largest_texture():
    lit_scenes.volume((1, 128, 128))
    return "light-probes", lit_crate()
