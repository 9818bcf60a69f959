"""A whole baker in one file: how steep a height map is, and a shader that puts rock on the steep parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np

from bakehouse.bakers.declaration import Baker, Group, Run, Steps, Suits, Takes
from bakehouse.bakers.stored import Stored
from bakehouse.core.arrays import Array
from bakehouse.core.baked import Baked
from bakehouse.core.errors import InputError
from bakehouse.core.findings import Finding, at_most
from bakehouse.core.images import write_image
from bakehouse.core.maps import Maps
from bakehouse.core.settings import setting
from bakehouse.core.texture import Texture, to_bytes, to_floats
from bakehouse.scene.scratch import add_object
from bakehouse.shading.functions import shader
from bakehouse.shading.language import Float, Sampler, Vec2, constant, mix, smoothstep, vec3
from bakehouse.shading.material import Control, Material, Paint
from bakehouse.shading.studio import Studio


@dataclass(frozen=True)
class Settings:
    """A map of how steep a terrain is."""

    height: float = setting(0.25, "Of white over black, as a share of the map's width", least=0.001, most=10.0)


def heights_of(maps: Maps, settings: Settings) -> Array:
    """In texels."""
    source, *others = maps.by_role.values()
    if others or min(source.size) < 3:
        raise InputError("A slope needs one height map of at least 3 texels a side. Give that map alone.")
    return to_floats(source.pixels[..., 0]) * settings.height * source.size[0]


def bake(maps: Maps, settings: Settings, run: Run) -> Baked:
    angles = np.arctan(np.hypot(*np.gradient(heights_of(maps, settings))))
    return Baked({"slope": Texture(to_bytes(angles[..., None] / (np.pi / 2)))})


@shader
def rock_on_slopes(uv: Vec2, slope_map: Sampler, steepest_grass: Float) -> Paint:
    """Grass up to an angle, and rock beyond it."""
    degrees = slope_map.sample(uv).x * 90
    share = smoothstep(steepest_grass - 5, steepest_grass + 5, degrees)
    return Paint(mix(vec3(0.1, 0.3, 0.05), vec3(0.4, 0.35, 0.3), share), constant(1))


MATERIAL = Material(None, rock_on_slopes, {"steepest_grass": Control(35.0, "In degrees.")})


def check(stored: Stored, maps: Maps) -> Iterator[Finding]:
    """By another route than the bake's: the tilt of the plane through each texel's four neighbours."""
    z = heights_of(maps, stored.settings)
    across, down = z[1:-1, 2:] - z[1:-1, :-2], z[2:, 1:-1] - z[:-2, 1:-1]
    wanted = np.degrees(np.arccos(2 / np.sqrt(4 + across**2 + down**2)))
    found = to_floats(stored.baked.textures["slope"].pixels[1:-1, 1:-1, 0]) * 90
    yield at_most("slope", "the largest error in degrees is", abs(found - wanted).max(), 0.5)


def show(stored: Stored, maps: Maps, bearing: float, collection: bpy.types.Collection) -> None:
    plane = bpy.data.meshes.new(stored.name)
    plane.from_pydata([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [], [range(4)])
    plane.uv_layers.new()
    plane.materials.append(stored.material_in_blender(MATERIAL))
    add_object(collection, f"{stored.name} preview", plane)


def preview(stored: Stored, maps: Maps, out: Path) -> list[Path]:
    studio = Studio(stored.name, bpy.context.scene, to_sun=(0, 0, 1), shadows=False, samples=1)
    show(stored, maps, 0.0, studio.scene.collection)
    studio.aim((0, -0.01, 2), (0, 0, 0), ortho_width=2)
    picture, scene = out / f"{stored.name}.png", out / f"{stored.name}.blend"
    write_image(picture, studio.render(256, 256))
    studio.save(scene)
    return [picture, scene]


BAKER = Baker(
    "slope",
    Settings,
    version=1,
    load=lambda: Steps(bake, lambda *_: MATERIAL, check, show, preview),
    takes=Takes.MAPS,
    has_meshes=False,
    group=Group.SURFACES,
    purpose="Rock where a terrain is steep",
    suits=Suits.HEIGHTS,
)
