"""What users really bring, and what must not matter, for every kind.

`python -m awkward SUBJECT STAGE FOLDER`, in this folder, shows one comparison in full.
"""

import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import bpy
import numpy as np
import pytest
from awkward import stages
from awkward.allowances import excesses
from awkward.likeness import AXES, Comparison, Surface
from awkward.subjects import SUBJECTS
from awkward.things import mapped
from build import node_material, snapshot
from mathutils import Matrix

from bakehouse import api
from bakehouse.bakers import BAKERS, baker_of
from bakehouse.bakers.declaration import Reads, Takes
from bakehouse.core.mesh import surface_samples
from bakehouse.pipeline.storage import read_files

OF_MODELS = [name for name, subject in SUBJECTS.items() if subject.things()]
INPUTS = [(name, role) for name in OF_MODELS for role in sorted({each.role for each in SUBJECTS[name].things()})]


@pytest.fixture(scope="module")
def baked(tmp_path_factory):
    """Several tests read the same bake."""
    return cache(lambda name, stage=stages.Tidy: SUBJECTS[name].baked(tmp_path_factory.mktemp("bake"), stage))


def failures(bake):
    return {each.name: each.detail for each in api.check(bake).findings if not each.passed}


def test_every_kind_and_every_input_that_takes_a_model_has_a_subject():
    assert {subject.kind for subject in SUBJECTS.values()} == set(BAKERS)
    given = {(SUBJECTS[name].kind, role) for name, role in INPUTS}
    wanted = {(kind, each.name) for kind, baker in BAKERS.items() for each in baker.inputs if Takes.MODEL in each.takes}
    assert wanted <= given


@pytest.mark.slow
@pytest.mark.parametrize("stage", [stages.Exported, stages.Assembled])
@pytest.mark.parametrize("name", OF_MODELS)
def test_an_awkward_source_gives_the_bake_of_the_tidy_one(name, stage, baked):
    assert excesses(name, stage, Comparison(baked(name), baked(name, stage), stage).gaps) == {}


@pytest.mark.slow
@pytest.mark.parametrize("name", OF_MODELS)
def test_a_bake_turns_and_mirrors_with_its_source(name, baked, tmp_path):
    stage, tidy = stages.TurnedAndMirrored, baked(name)
    turned = SUBJECTS[name].baked(tmp_path, stage)
    assert failures(turned) == {}
    assert excesses(name, stage, Comparison(tidy, turned, stage).gaps) == {}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["grass-cluster", "wind-volume", "trail", "fracture", "height-map", "flow-map"])
def test_a_source_and_its_inputs_stay_together_about_another_origin(name, baked, tmp_path):
    moved = SUBJECTS[name].baked(tmp_path, origin="bottom")
    assert moved.origin != baked(name).origin
    gaps = Comparison(baked(name), moved, stages.Tidy).gaps
    # A map's corner and its heights count from the origin, so those change.
    held = {
        key: gap for key, gap in gaps.items() if key.endswith(("texels", "shape", "Flow", "Wind", "Bend", "Normal"))
    }
    assert held and excesses(name, stages.Tidy, held) == {}


@pytest.mark.slow
@pytest.mark.parametrize("scale", [(0.6, 0.6, 2.4), (1.5, 1.5, 0.3)], ids=["tall", "flat"])
@pytest.mark.parametrize("name", [name for name in OF_MODELS if SUBJECTS[name].takes_any_shape])
def test_nothing_of_an_untidy_shape_off_its_origin_is_cropped(name, scale, tmp_path):
    """Each kind's check holds the bake against the whole source."""
    random = np.random.default_rng([*name.encode()])
    matrix, aside = (
        np.array(Matrix.Rotation(random.uniform(0, 7), 3, "Z")) * scale,
        random.uniform(2, 4, 3) * (1, -1, 0),
    )

    def changed(things):
        return [replace(each, place=each.place + aside) for each in (mapped(thing, matrix) for thing in things)]

    assert failures(SUBJECTS[name].baked(tmp_path, stages.Untidy, changed)) == {}


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [name for name, role in INPUTS if not role and baker_of(SUBJECTS[name].kind).passes_through]
)
def test_a_mesh_that_passes_through_keeps_its_normals_uvs_and_colours(name, baked, tmp_path):
    subject = SUBJECTS[name]
    bake = subject.baked(tmp_path, stages.Exported, **subject.whole) if subject.whole else baked(name, stages.Exported)
    stored, origin = read_files(bake), np.divide(bake.origin, stages.Exported.unit)
    kept = Surface(stored.baked.chains["chain"].levels[0] if stored.baked.chains else stored.baked.meshes["mesh"])
    for thing in (each for each in subject.things() if not each.role):
        source = Surface(replace(thing.mesh, positions=thing.mesh.positions + thing.place))
        points, triangles = surface_samples(source.corners, 40)
        ours, theirs = source.reader(points, triangles), kept.reader(*kept.nearest((points - origin) @ AXES))
        pairs = {
            "normals": (thing.mesh.normals @ AXES, kept.mesh.normals),
            "colours": (thing.mesh.colors["Paint"][..., :3], next(iter(kept.mesh.colors.values()))[..., :3]),
            **dict(enumerate(zip(stages.Dressed.uvs_of(thing).values(), kept.mesh.uvs.values(), strict=False))),
        }
        # A few points lie where two things meet, and a cut across a coarse face renormalises its normals.
        for what, (given, written) in pairs.items():
            gaps = abs(ours(given) - theirs(written)).max(axis=1)
            most = 0.05 if (name, what) == ("fracture", "normals") else 0.01
            assert np.quantile(gaps, 0.7) < most, (thing.name, what)


@pytest.mark.slow
def test_the_same_jobs_give_the_same_bytes_in_another_process(baked, tmp_path):
    """There, strings hash differently, and Blender's data lies at other addresses."""
    in_fbx = ("toon-mesh", "fracture", "lod-mask")
    script = (
        "import sys, pathlib, bpy; from awkward.subjects import SUBJECTS; out = pathlib.Path(sys.argv[1])\n"
        "for name, subject in reversed(SUBJECTS.items()): subject.baked(out / name)\n"
        f"for name in {in_fbx}: SUBJECTS[name].baked(out / 'fbx' / name, target='unreal')"
    )
    paths = os.pathsep.join([str(Path(__file__).parent), os.environ.get("PYTHONPATH", "")])
    subprocess.run(
        [sys.executable, "-c", script, tmp_path],
        env=os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": paths},
        check=True,
    )
    here = {Path(name): baked(name) for name in SUBJECTS}
    here |= {Path("fbx", name): SUBJECTS[name].baked(tmp_path / "here" / name, target="unreal") for name in in_fbx}
    for place, bake in here.items():
        ours, theirs = snapshot(bake.folder), snapshot(tmp_path / place / "bake")
        assert ours.keys() == theirs.keys() and [key for key in ours if ours[key] != theirs[key]] == [], place


FACELESS = {
    ("sky", ""): "",
    ("wind-volume in bounds", ""): "nothing moves the air",
    ("wind-volume in bounds", "bounds"): "",
}
"""What needs no faces: a world is a sky, and an empty can be bounds."""


def without_faces(meshes):
    for mesh in meshes:
        mesh.clear_geometry()


def with_nan(meshes):
    meshes[0].vertices[0].co.x = np.nan


def with_a_lost_image(meshes):
    lost = bpy.data.images.new("Lost", 1, 1)
    lost.source, lost.filepath = "FILE", "//lost.png"
    meshes[0].materials[0] = node_material(
        lambda nodes: nodes.value("BsdfDiffuse", nodes.value("TexImage", image=lost))
    )


@pytest.mark.parametrize(
    ("spoil", "cause"), [(without_faces, "faces"), (with_nan, "not numbers"), (with_a_lost_image, "Image 'Lost'")]
)
@pytest.mark.parametrize(("name", "role"), [each for each in INPUTS if each[0] != "foliage"])
def test_an_unusable_model_is_refused_with_the_cause(name, role, spoil, cause, tmp_path):
    subject, baker = SUBJECTS[name], baker_of(SUBJECTS[name].kind)
    given = subject.staged(tmp_path)
    spoil([bpy.data.meshes[each.name] for each in subject.things() if each.role == role])
    takes = next((each.takes for each in baker.inputs if each.name == role), baker.takes)
    shows_materials = baker.reads == Reads.LOOKS and (baker.passes_through or Takes.MOTION not in takes)
    if spoil is without_faces:
        cause = FACELESS.get((name, role), cause)
    if not cause or (spoil is with_a_lost_image and not shows_materials):
        assert api.bake(subject.kind, **given, out=tmp_path, name="bake").files
        return
    with pytest.raises(api.InputError, match=cause):
        api.bake(subject.kind, **given, out=tmp_path, name="bake")
    assert not snapshot(tmp_path / "bake")
