"""A bake as it was read back from its files, for checks and previews."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.baked import Baked, blender_matrix
from ..core.mesh import Mesh
from ..core.mips import MipChain
from ..core.tangents import exported_vertices
from ..core.targets import Target
from ..core.texture import Content
from ..shading.language import Sampler
from ..shading.material import Material, role_of

if TYPE_CHECKING:  # Checking images needs no Blender.
    import bpy

    from ..shading.eevee_inputs import Bindings


@dataclass(frozen=True)
class Stored:
    name: str
    settings: Any
    target: Target
    baked: Baked
    """As the target's shader sees it: in its axes and its unit, and with its green in normal maps."""
    paths: dict[str, Path]
    """By role."""
    seed: int = 0
    imports: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By role: the settings that an engine is to import the file with."""
    version: int = 0
    """Of the baker that made it, if it was read from a record. An earlier release's bake still passes its check."""

    def mesh_in_blender(self, role: str) -> Mesh:
        return self.baked.meshes[role].transformed(blender_matrix(self.target))

    def vertices(self, role: str) -> int:
        """As an engine counts them. A .glb lists its vertices, and those of an FBX are made from its corners."""
        mesh = self.baked.meshes[role]
        return max(len(mesh.positions) * (self.target.conventions.mesh_suffix == ".glb"), exported_vertices(mesh))

    def sampler(self, role: str) -> MipChain:
        """A texture for the shader's numpy back end."""
        texture = self.baked.textures[role]
        return MipChain(texture.pixels, texture.content == Content.COLOR, texture.sampling.wrap)

    def bindings(self, material: Material, values: Mapping[str, Any], images: Mapping[str, Any]) -> Bindings:
        """This bake's parameters and files, with those values and images added or put in their place."""
        from ..shading.eevee_inputs import Bindings
        from ..shading.images import file_image

        roles = {role_of(each) for each in material.parameters if isinstance(each, Sampler)} - images.keys()
        loaded = {role: file_image(self.paths[role], self.baked.textures[role]) for role in sorted(roles)}
        has_colors = any(mesh.colors for mesh in self.baked.meshes.values())
        values, images = {**self.baked.shader, **values}, {**loaded, **images}
        return Bindings(self.target, values, images, self.baked.channels, has_colors=has_colors)

    def material_in_blender(
        self,
        material: Material,
        reach: float = 0.0,
        occlusion: float = 1.0,
        values: Mapping[str, Any] | None = None,
        images: Mapping[str, bpy.types.Image] | None = None,
    ) -> bpy.types.Material:
        """The runtime shader on this bake's files. Give controls in `values`, and the user's own maps in `images`."""
        from ..shading.eevee import eevee_material

        bindings = self.bindings(material, values or {}, images or {})
        return eevee_material(self.name, material, bindings, reach, occlusion)
