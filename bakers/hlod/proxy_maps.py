"""The proxy's own UVs and maps, from the whole building."""

from dataclasses import replace

import bpy
import numpy as np

from ...core.errors import InputError
from ...core.mesh import Mesh
from ...core.texture import Texture
from ...scene import meshes, versions
from ...scene.model import Model, Part
from ...scene.nodes import Nodes
from ..common.fitting.cells import Cells
from ..common.fitting.maps import CHANNELS, MAPS, maps_of, piece_of
from ..common.fitting.packing import packed
from ..common.fitting.unwrap import unwrapped
from ..declaration import Run
from .measures import PROXY_MAPS
from .proxy import Proxy

GLOOM = 0.035
"""The colour of what is seen through a window. The rooms' own would be lit as if they were outside."""


def with_maps(proxy: Proxy, model: Model, size: int, run: Run) -> tuple[Mesh, dict[str, Texture]]:
    try:
        (mesh,) = packed([unwrapped(proxy.mesh.positions, proxy.mesh.triangles)], size)
    except InputError as error:
        raise InputError(f"The proxy's charts do not fit into {size} texels a side. Raise --proxy-size.") from error
    if proxy.rooms:
        model = replace(model, parts=[*model.parts, Part("Rooms", _gloomy(proxy.rooms), model.place(), {})])
    texels = piece_of(mesh, proxy.shell.positions[proxy.shell.triangles], size)
    maps = maps_of([texels], Cells([model], np.array([texels.bounds]), CHANNELS, run.seed), size, run, cut_out=False)
    return mesh, {role: maps[plain] for role, plain in zip(PROXY_MAPS, MAPS, strict=True)}


def _gloomy(rooms: Mesh) -> bpy.types.Mesh:
    mesh, material = meshes.to_blender(rooms, "Rooms"), bpy.data.materials.new("Rooms")
    nodes = Nodes(versions.empty_tree(material))
    nodes.add("OutputMaterial", nodes.value("BsdfPrincipled", GLOOM, 0.0, 1.0))
    mesh.materials.append(material)
    return mesh
