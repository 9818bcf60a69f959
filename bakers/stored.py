"""A bake as it was read back from its files, for checks and previews."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ..core.baked import Baked, blender_matrix
from ..core.mesh import Mesh
from ..core.targets import Target
from ..core.texture import Content
from ..shading.eevee import eevee_material
from ..shading.material import Material


@dataclass(frozen=True)
class Stored:
    name: str
    settings: Any
    target: Target
    baked: Baked
    """As the target's shader sees it: in its axes and its unit."""
    paths: dict[str, Path]
    """By role."""

    def mesh_in_blender(self, role: str) -> Mesh:
        return self.baked.meshes[role].transformed(blender_matrix(self.target))

    def material_in_blender(self, material: Material, reach: float, occlusion: float) -> bpy.types.Material:
        """The runtime shader on this bake's files. They are packed, so that the .blend stands alone."""
        inputs = dict(self.baked.shader)
        for role in {each.detail for each in material.surface.parameters} & self.baked.textures.keys():
            image = inputs[role] = bpy.data.images.load(str(self.paths[role]))
            image.alpha_mode = "CHANNEL_PACKED"
            assert image.colorspace_settings
            image.colorspace_settings.is_data = self.baked.textures[role].content != Content.COLOR
            image.pack()
        return eevee_material(self.name, material, self.target, inputs, reach, occlusion)
