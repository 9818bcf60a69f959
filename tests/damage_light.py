"""Small bakes of light for the seeded damage."""

from dataclasses import replace

from damage_cases import Case
from lit_scenes import volume, yard


def lit_yard(folder, target):
    return yard()


def yard_with_volumes(folder, target):
    volume((2, 2, 2), "Wide", location=(0, 0, 1.2), scale=(2, 1.6, 1))
    volume((2, 1, 3), "Dense", location=(-0.8, 0.5, 0.9), rotation_euler=(0.1, 0.2, 0.5), scale=(0.4, 0.3, 0.7))
    return yard()


class InEitherStorage(Case):
    """Bytes for the target that takes .fbx."""

    def baked(self, folder, target):
        storage = "exr" if target == self.targets[0] else "bytes"
        return Case.baked(replace(self, settings=self.settings | {"storage": storage}), folder, target)


SMALL = {"size": 24, "samples": 16, "bounces": 1, "vertex_occlusion": True, "occlusion_distance": 5.0}
GREY = {"mesh color0: swapped channels": "occlusion is grey"}
CASES = {
    "lightmap": InEitherStorage("lightmap", lit_yard, SMALL, GREY),
    "light probes": Case("light-probes", yard_with_volumes, {"samples": 512, "bounces": 1, "scenarios": "Night"}),
}
