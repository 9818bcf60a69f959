"""Kinds that read shapes, and no materials."""

import bpy
import numpy as np
import pytest
from build import cube, node_material
from faces import even_uvs, head
from grounds import brook
from waters import round_island

from bakehouse import api
from bakehouse.bakers import BAKERS
from bakehouse.bakers.declaration import Takes
from bakehouse.core.errors import InputError
from bakehouse.core.images import write_image
from bakehouse.core.progress import Progress
from bakehouse.pipeline.job import NO_SOURCE, Common, Job, Source
from bakehouse.pipeline.run import run_job

KINDS = {
    "capsules": lambda: (cube(), {"count": 1}),
    "cloud-volume": lambda: (cube(), {"size": 32}),
    "shore": lambda: (round_island(), {"size": 64, "grid": 8}),
    "flow-map": lambda: ((made := brook())[0], {"size": 32, "pattern_size": 64, **made[1]}),
    "face-shadow": lambda: (head(rows=12), {"size": 32}),
}


def dressed(folder):
    """Every mesh gets one material, whose image is missing."""
    lost = bpy.data.images.new("Lost", 1, 1)
    lost.source, lost.filepath = "FILE", str(folder / "lost.png")
    material = node_material(lambda nodes: nodes.value("BsdfPrincipled", nodes.value("TexImage", image=lost)))
    for mesh in bpy.data.meshes:
        mesh.materials.clear()
        mesh.materials.append(material)
    return material


def roughen(material):
    next(each for each in material.node_tree.nodes if "Roughness" in each.inputs).inputs["Roughness"].default_value = 1


def is_stale(bake):
    return not next(each for each in api.check(bake).findings if each.name == "source").passed


@pytest.mark.parametrize("kind", KINDS)
def test_a_material_neither_stops_the_bake_nor_makes_it_stale(kind, tmp_path):
    source, settings = KINDS[kind]()
    material = dressed(tmp_path)
    bake = api.bake(kind, source, out=tmp_path, **settings)
    roughen(material)
    assert not run_job(bake.job, tmp_path, Progress(), reuse=True)[1]
    settings.get("terrain", source).data.vertices[0].co.z += 0.1
    assert is_stale(bake)


def test_a_faces_names_and_uvs_count(tmp_path):
    made, material = head(rows=12), dressed(tmp_path)
    bake = api.bake("face-shadow", bpy.context.scene.collection, out=tmp_path, size=32)
    for item, field, value in (
        (material, "name", "Hair"),
        (made, "name", "Hair"),
        (made.data.uv_layers[0].uv[0], "vector", (0, 0)),
    ):
        before = getattr(item, field)[:]
        setattr(item, field, value)
        assert is_stale(bake)
        setattr(item, field, before)
    assert not is_stale(bake)


def test_a_face_that_is_written_as_a_mesh_needs_its_materials(tmp_path):
    made, material = head(rows=12, uvs=lambda *at: even_uvs(*at) * 3), dressed(tmp_path)
    with pytest.raises(InputError, match="'Lost' of material 'Material' is missing"):
        api.bake("face-shadow", made, out=tmp_path, size=32)
    write_image(tmp_path / "lost.png", np.zeros((1, 1, 3), np.uint8))
    bpy.data.images["Lost"].reload()
    bake = api.bake("face-shadow", made, out=tmp_path, size=32)
    assert "mesh" in bake.files and not is_stale(bake) and not run_job(bake.job, tmp_path, Progress(), reuse=True)[1]
    roughen(material)
    assert is_stale(bake)
    (tmp_path / "lost.png").unlink()
    assert "is missing" in next(each.detail for each in api.check(bake).findings if each.name == "inputs")
    for corner in made.data.uv_layers[0].uv:
        corner.vector /= 3
    assert "mesh" not in run_job(bake.job, tmp_path, Progress(), reuse=True)[0].files


def test_any_input_that_is_a_model_needs_blender(tmp_path):
    """A folder stands for images, and as such an input for another bake."""
    for kind, baker in BAKERS.items():
        main = Source((tmp_path,)) if baker.takes else NO_SOURCE
        for name in (each.name for each in baker.inputs if Takes.MAPS not in each.takes):
            for path in (tmp_path / "model.glb", tmp_path):
                assert Job(kind, "job", main, None, Common(), {name: Source((path,))}).needs_blender, kind
