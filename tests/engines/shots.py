"""What each engine is asked to draw, and how its picture is held against numpy's."""

import os
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from build import ROOT, edit_record
from reference import BACKDROP, PLANE, SIDE, SKY, SUN, Drawing

from bakehouse.core.arrays import normalized
from bakehouse.core.images import read_image, write_image
from bakehouse.core.texture import Texture, to_srgb, to_type
from bakehouse.pipeline.storage import read_files

FAR_OFF = 12
"""Of 255, in any channel."""
MOST_WRONG = 0.05
"""The share of the drawn pixels that may be far off. A wrong bake must have twice as many."""


@dataclass(frozen=True)
class Shot:
    name: str
    bake: str
    role: str = "mesh"
    level: str = "mesh"
    """The mesh that the engine must choose."""
    view: tuple = (0.5, 0.35, 0.8)
    away: float = 2.5
    """In the mesh's radii, or with `metres` in those."""
    metres: Any = None
    """From the bake, the camera's distance."""
    scale: tuple = (1.3, 1.3, 1.3)
    is_placed: bool = True
    """False for what lies in the world, and must stay where it was baked."""
    controls: dict = field(default_factory=dict)
    maps: dict = field(default_factory=dict)
    """The user's own, as a bake and a role, or as a texture."""
    time: float = 7.3
    is_shadow: bool = False
    """The shadow on a wall behind it, as the sun sees it."""
    is_unseen: bool = False
    is_cut: bool = False
    """A wall in the backdrop's colour goes through its middle, which shows its depth."""
    is_instanced: bool = False
    has_lamps: bool = False
    """Three.js also has a light of each kind that casts shadows, but gives no light."""
    stands_at: Any = None
    """The camera's place in the mesh's space, for what it must be in or over. It sees 90 degrees, along -`view`."""
    turns_bones: float = 0.0
    """Each about its own X axis, in radians."""
    damage: Any = None
    """Changes the engine's copy of the folder, and not numpy's."""


def opened(sample):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_blends" / f"{sample}.blend"))
    return bpy.data.objects


def damaged(shots, *damages):
    """Each damage is a shot's name, what is wrong, and a function that makes it so."""
    named = {shot.name: shot for shot in shots}
    return [replace(named[name], name=f"{name} with {what}", damage=damage) for name, what, damage in damages]


def changed(role, change):
    def damage(bake, folder):
        path = folder / bake.files[role].path.name
        write_image(path, change(read_image(path)))

    return damage


def encoded(pixels):
    return to_type(to_srgb(pixels / 255), np.uint8)


def without_settings(bake, folder):
    """Each engine's own defaults for an image: sRGB in three.js's glTF loader, and Fix Alpha Border in Godot."""
    for sidecar in folder.glob("*.import"):
        sidecar.unlink()
    edit_record(folder, lambda record: [each["import"].update(srgb=True) for each in record["files"].values()])


class Staged:
    """A shot with its bake's copy in an engine's folder, and with its matrices. Vectors are columns."""

    def __init__(self, shot, bakes, project, rows_from_top=False):
        self.shot, self.baked, self.project, self.rows_from_top = shot, bakes[shot.bake], project, rows_from_top
        self.folder = project / "some where" / (shot.name if shot.damage else shot.bake)
        if not self.folder.exists():
            shutil.copytree(self.baked.folder, self.folder)
            if shot.damage:
                shot.damage(self.baked, self.folder)
        self.textures = {
            name: each if isinstance(each, Texture) else read_files(bakes[each[0]]).baked.textures[each[1]]
            for name, each in shot.maps.items()
        }
        turn = np.array([(np.cos(0.6), 0, np.sin(0.6)), (0, 1, 0), (-np.sin(0.6), 0, np.cos(0.6))])
        self.placement = _matrix(turn * shot.scale, (3.0, 0.5, -2.0)) if shot.is_placed else np.eye(4)
        meshes = read_files(self.baked).baked.meshes
        points = meshes[shot.level].positions if shot.level in meshes else PLANE.reshape(-1, 3)
        passes = self.baked.files["shader"].import_settings.get("second_passes", ()) if shot.level == "mesh" else ()
        self.triangles = (len(meshes[shot.level].triangles) if shot.level in meshes else 2) * (1 + len(passes))
        points = points @ self.placement[:3, :3].T + self.placement[:3, 3]
        center = (points.min(axis=0) + points.max(axis=0)) / 2
        self.radius = float(np.linalg.norm(points - center, axis=1).max())
        self.distance = shot.metres(self.baked) if shot.metres else shot.away * self.radius
        self.sun = turn @ normalized(np.array([0.15, 0.5, 0.85]))  # Unlike along each axis, so that a swap shows.
        back = self.sun if shot.is_shadow else normalized(np.array(shot.view))
        right = normalized(np.cross((0, 1, 0), back))
        # For a shadow, the camera is behind the mesh, and sees only the wall.
        eye = center + back * self.distance * (-1 if shot.is_shadow else 1)
        self.zoom = (1 if shot.is_shadow else self.distance) / (1.1 * self.radius)
        self.near, self.far = self.distance / 10, self.distance * 2
        if shot.stands_at is not None:
            eye, self.zoom, self.near, self.far = (self.placement @ (*shot.stands_at, 1))[:3], 1.0, 0.1, 1000.0
        self.camera = _matrix(np.stack([right, np.cross(back, right), back], axis=1), eye)
        self.cut = self.distance if shot.is_cut else 0.0

    def __getattr__(self, name):
        return getattr(self.shot, name)

    def request(self, index):
        """What the engine's side reads. Matrices are given column by column."""
        maps = {}
        for name, texture in self.textures.items():
            write_image(self.project / f"{index}_{name}.png", texture.pixels)
            maps[f"{name}_map"] = {"path": f"{index}_{name}.png", "is_color": texture.sampling.mipmaps}
        return {
            "folder": self.folder.relative_to(self.project).as_posix(),
            "picture": f"{index}.rgba",
            "placement": self.placement.T.ravel().tolist(),
            "camera": self.camera.T.ravel().tolist(),
            "sun": self.sun.tolist(),
            "maps": maps,
            "side": SIDE,
            "sky_strength": SKY,
            "sun_strength": SUN,
            **{
                key: getattr(self, key)
                for key in ("role", "controls", "time", "is_shadow", "is_instanced", "has_lamps")
            },
            **{key: getattr(self, key) for key in ("zoom", "cut", "radius", "near", "far", "turns_bones")},
        }

    def picture(self, index):
        return np.fromfile(self.project / f"{index}.rgba", np.uint8).reshape(SIDE, SIDE, 4)[..., :3]

    def wrong_share(self, drawn, lighting, engine):
        """Of the pixels that either picture draws."""
        if self.is_shadow:
            drawn = np.where(drawn[..., :1] > drawn[..., 0].max() * 0.7, np.uint8(BACKDROP), np.uint8(0))
        wanted = Drawing(self.baked, self).picture(
            lighting, blends_in_srgb=engine in ("three.js", "Compatibility"), loses_tangents=engine == "Compatibility"
        )
        is_wrong = abs(drawn.astype(int) - wanted).max(axis=2) > FAR_OFF
        covered = np.any([abs(each.astype(int) - BACKDROP).max(axis=2) > FAR_OFF for each in (drawn, wanted)], axis=0)
        assert (wanted != BACKDROP).any(axis=2).mean() > 0.03, "There is too little to compare."
        if self.is_unseen:
            is_wrong = (drawn != BACKDROP).any(axis=2)
        if folder := os.environ.get("BAKEHOUSE_PICTURES"):
            (Path(folder) / engine).mkdir(parents=True, exist_ok=True)
            marks = np.repeat(np.uint8(is_wrong * 255)[..., None], 3, axis=2)
            write_image(Path(folder) / engine / f"{self.name}.png", np.hstack([drawn, wanted, marks]))
        share = is_wrong.sum() / covered.sum()
        print(f"{engine}, {self.name}: {share:.1%}")
        return share


def assert_verdict(shot, share):
    assert share > 2 * MOST_WRONG if shot.damage else share < MOST_WRONG, f"{share:.1%} of the pixels differ"


def _matrix(axes, origin):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes, origin
    return matrix
