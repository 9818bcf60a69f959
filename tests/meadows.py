"""Small patches of grass for the tests, and what their files hold."""

from dataclasses import replace
from types import SimpleNamespace

import bpy
import numpy as np

from bakehouse import api
from bakehouse.bakers.declaration import Run, Sources
from bakehouse.bakers.grass_cluster.bake import bake
from bakehouse.bakers.grass_cluster.settings import Settings
from bakehouse.bakers.stored import Stored
from bakehouse.core.baked import blender_matrix, for_target
from bakehouse.core.progress import Progress
from bakehouse.core.targets import Target
from bakehouse.core.vertex_data import unpacked
from bakehouse.pipeline.storage import read_files

SMALL = {"blades": 1200, "extent": 2.0, "map_size": 96}
UNSHARED = {"pull": 0, **{f"share_{name}": 0 for name in ("height", "lean", "facing", "color", "wind")}}


def in_memory(seed=0, **settings):
    """Built-in leaves, with no file written."""
    chosen = Settings(**{**SMALL, "flowers": 0, "seed_heads": 0, **settings})
    baked = bake(Sources(None, {}), chosen, Run(seed, Target.GLTF, Progress()))
    return Stored("grass", chosen, Target.GLTF, for_target(baked, Target.GLTF), {})


def grown(out, source=None, **settings):
    """The bake, and its blades as the files hold them."""
    made = api.bake("grass-cluster", source, out=out, **(SMALL | settings))
    return made, blades_in(read_files(made))


def blades_in(stored):
    """In Blender's axes, one row a blade."""
    mesh, data = (
        stored.mesh_in_blender("mesh"),
        unpacked(stored.baked.meshes["mesh"], stored.baked.channels, stored.target),
    )
    ranks, first, labels = np.unique(data["rank"][:, 0], return_index=True, return_inverse=True)
    order = np.lexsort([data["sway"].ravel(), labels.repeat(3)])
    last = order[np.cumsum(3 * np.bincount(labels)) - 1]
    roots, corners = data["pivot"][first, 0] @ blender_matrix(stored.target), mesh.positions[mesh.triangles]
    return SimpleNamespace(
        stored=stored,
        mesh=mesh,
        data=data,
        labels=labels,
        corners=corners,
        ranks=ranks,
        roots=roots,
        tip_corners=last,
        tips=corners.reshape(-1, 3)[last] - roots,
        colors=next(iter(mesh.colors.values())).reshape(-1, 4)[last],
        materials=np.array(mesh.materials)[mesh.slots[first]],
        clumps=np.unique(data["clump"][first, 0], return_inverse=True)[1],
        values=data["clump"][first, 0],
    )


def with_channel(stored, name, change):
    """As if the file held other values. For glTF."""
    mesh = stored.baked.meshes["mesh"]
    values = np.atleast_3d(change(unpacked(mesh, stored.baked.channels, stored.target)[name]))
    uvs = [uv.copy() for uv in mesh.uvs.values()]
    for index, place in enumerate(stored.baked.channels[name]):
        is_v = place.endswith("y")
        uvs[int(place[2])][..., int(is_v)] = 1 - values[..., index] if is_v else values[..., index]
    return with_mesh(stored, replace(mesh, uvs=dict(zip(mesh.uvs, uvs, strict=True))))


def with_mesh(stored, mesh):
    return replace(stored, baked=replace(stored.baked, meshes=stored.baked.meshes | {"mesh": mesh}))


def with_texture(stored, role, change):
    texture = stored.baked.textures[role]
    textures = stored.baked.textures | {role: replace(texture, pixels=change(texture.pixels))}
    return replace(stored, baked=replace(stored.baked, textures=textures))


def slope(x, y):
    return 0.3 * x + 0.2 * np.sin(2 * y)


def hill(cells=24, **place):
    """From -1 to 1, with the heights of `slope`."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=cells, y_subdivisions=cells, size=2, **place)
    made = bpy.context.view_layer.objects.active
    made.name = "Hill"
    for vertex in made.data.vertices:
        vertex.co.z = slope(*vertex.co.xy)
    return made


def wrapped(offsets, period):
    return (offsets + period / 2) % period - period / 2


def largest_gap(roots, extent, side=64):
    """The radius of the largest empty circle on a tile, by brute force."""
    probes = np.mgrid[:side, :side].reshape(2, -1).T * extent / side
    return np.linalg.norm(wrapped(probes[:, None] - roots[:, :2], extent), axis=-1).min(axis=1).max()
