"""An FBX as ufbx reads it, which shares no code with Blender's exporter or with Bakehouse.

ufbx runs in a process of its own, since its Python binding crashes once it frees what it has read.
"""

import functools
import gc
import json
import os
import subprocess
import sys

# Each importer turns FBX's right hand into its own left one, and Unreal's counts V from the top.
MIRRORS = {"unity": (-1, 1, 1), "unreal": (1, -1, 1)}


@functools.cache
def load(path):
    return json.loads(subprocess.run([sys.executable, __file__, path], check=True, stdout=subprocess.PIPE).stdout)


def corners_of(mesh, target):
    """As the engine's shader sees them, by attribute: (triangles, 3, components). Also the triangles' materials."""
    import numpy as np

    corners = {name: np.reshape(each, (len(mesh["slots"]), 3, -1)) for name, each in mesh["corners"].items()}
    for name, each in corners.items():
        if name.startswith("uv"):
            corners[name] = each if target == "unity" else each * (1, -1) + (0, 1)
        elif name != "color":
            corners[name] = each[..., :3] * MIRRORS[target]
    corners |= {"alpha": corners["color"][..., 3:]} if "color" in corners else {}
    return {name: each[..., :3] for name, each in corners.items()}, np.array(mesh["slots"])


def _mesh(mesh, keep):
    def read(attribute):
        values = [tuple(each) for each in keep(attribute.values)]
        return [values[at] for at in keep(attribute.indices)]

    names = ("position", "normal", "tangent", "bitangent", "color")
    attributes = {name: keep(getattr(mesh, f"vertex_{name}")) for name in names}
    attributes |= {f"uv{at or ''}": keep(keep(layer).vertex_uv) for at, layer in enumerate(keep(mesh.uv_sets))}
    corners = {name: read(each) for name, each in attributes.items() if each.exists}
    return {"corners": corners, "slots": list(keep(mesh.face_material))}


def _print_scene(path):
    import ufbx

    kept = []

    def keep(each):
        kept.append(each)
        return each

    gc.disable()
    scene = ufbx.load_file(path)
    settings, nodes = scene.settings, [keep(each) for each in keep(scene.nodes)]
    transforms = (each for node in nodes for each in (node.local_transform, node.geometry_transform))
    found = {
        "unit": settings.unit_meters,
        "up": settings.axes.up.name,
        "transforms": [[*each.translation, *each.rotation, *each.scale] for each in transforms],
        "names": [node.name for node in nodes if keep(node.mesh)],
        "lod_groups": len(keep(scene.lod_groups)),
        "meshes": [_mesh(keep(each), keep) for each in keep(scene.meshes)],
    }
    print(json.dumps(found), flush=True)
    os._exit(0)


if __name__ == "__main__":
    _print_scene(sys.argv[1])
