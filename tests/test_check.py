"""`check` passes a good bake, and names each kind of damage even when the hashes are mended."""

import shutil
from dataclasses import replace

import bpy
import numpy as np
import pytest
from build import SAMPLE, edit_map, edit_record, mend_hashes, save

from bakehouse import api
from bakehouse.core.glb import read_glb, write_glb
from bakehouse.core.texture import to_bytes, to_srgb

FRAMES, CELL = 6, 48


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    bpy.ops.wm.open_mainfile(filepath=str(shutil.copy(SAMPLE, folder)))
    api.bake("impostor", bpy.data.objects["Tree"], out=folder / "baked", frames=FRAMES, size=FRAMES * CELL)
    return folder


@pytest.fixture
def bake(project, tmp_path):
    """In a moved copy of the project, since a record's paths are relative."""
    shutil.copytree(project, tmp_path, dirs_exist_ok=True)
    return api.load(tmp_path / "baked" / "tree_impostor")


def failures(run):
    code, out, error = run("check", "baked")
    failed = {line[7:].partition(":")[0] for line in out.splitlines() if line.startswith("  FAIL")}
    assert (code, error) == (1 if failed else 0, "")
    return failed


def reorder(order):
    def change(pixels):
        cells = pixels.reshape(FRAMES, CELL, FRAMES, CELL, -1).swapaxes(1, 2)
        return cells.reshape(FRAMES**2, -1)[order].reshape(cells.shape).swapaxes(1, 2).reshape(pixels.shape)

    return change


def channel(index, change):
    def edit(pixels):
        pixels[..., index] = change(pixels[..., index])
        return pixels

    return edit


def all_maps(change):
    return lambda bake: [edit_map(bake, role, change) for role in ("color", "normal", "mask")]


def one_map(role, change):
    return lambda bake: edit_map(bake, role, change)


def shader_value(name, change):
    return lambda bake: edit_record(
        bake.folder, lambda record: record["shader"].update({name: change(record["shader"][name])})
    )


def shrunken_card(bake):
    card = read_glb(bake.files["mesh"].path)
    middle = card.positions.mean(axis=0)
    write_glb(bake.files["mesh"].path, replace(card, positions=middle + (card.positions - middle) * 0.85), "card")
    mend_hashes(bake.folder)


def cut_off(role):
    def damage(bake):
        bake.files[role].path.write_bytes(bake.files[role].path.read_bytes()[:200])
        mend_hashes(bake.folder)

    return damage


DAMAGE = {
    "shuffled frames": (
        all_maps(reorder(np.random.default_rng(0).permutation(FRAMES**2))),
        {"frames", "silhouette", "lit colour"},
    ),
    "two frames swapped": (all_maps(reorder([1, 0, *range(2, FRAMES**2)])), {"frames"}),
    "upside down": (all_maps(np.flipud), {"frames", "silhouette"}),
    **{
        f"normal's {name} flipped": (one_map("normal", channel(index, np.invert)), {"frames", "lit colour"})
        for index, name in enumerate("XYZ")
    },
    "depth flipped": (one_map("normal", channel(3, np.invert)), {"frames"}),
    "sRGB applied twice": (
        one_map("color", channel(slice(3), lambda rgb: to_bytes(to_srgb(rgb / 255)))),
        {"frames", "lit colour"},
    ),
    "masks swapped": (one_map("mask", lambda pixels: pixels[..., [0, 2, 1]]), {"frames"}),
    "no padding": (one_map("color", lambda pixels: pixels * (pixels[..., 3:] > 0)), {"padding"}),
    "a frame runs over": (one_map("color", lambda pixels: np.roll(pixels, 3, axis=0)), {"borders"}),
    "half the size": (one_map("mask", lambda pixels: pixels[::2, ::2]), {"inputs"}),
    "sphere too small": (shader_value("radius", lambda radius: radius * 0.9), {"sphere"}),
    "wrong unit": (shader_value("radius", lambda radius: radius * 100), {"frames"}),
    "thin mips": (shader_value("alpha_scales_near", lambda scales: [*scales[:3], 0.7]), {"far coverage"}),
    "text for a number": (shader_value("center", str), {"inputs"}),
    "no radius": (shader_value("radius", lambda radius: 0), {"sphere"}),
    "shrunken card": (shrunken_card, {"card"}),
    "cut-off map": (cut_off("normal"), {"inputs"}),
    "cut-off mesh": (cut_off("mesh"), {"inputs"}),
    "missing file": (lambda bake: bake.files["mask"].path.unlink(), {"files"}),
    "altered shader": (lambda bake: bake.files["shader"].path.write_text(""), {"files"}),
    "missing source": (lambda bake: bake.job.source.files[0].unlink(), {"inputs"}),
}


def test_a_good_bake_passes(bake, run):
    assert failures(run) == set()


@pytest.mark.parametrize("name", DAMAGE)
@pytest.mark.slow
def test_damage_is_named(name, bake, run):
    damage, expected = DAMAGE[name]
    damage(bake)
    assert failures(run) >= expected


def test_only_a_change_to_the_source_makes_it_stale(bake, run):
    (source,) = bake.job.source.files
    bpy.ops.wm.open_mainfile(filepath=str(source))
    bpy.ops.mesh.primitive_cube_add()
    save(source)
    assert failures(run) == set()
    bpy.data.images["Leaves"].pixels[0:4] = (1, 0, 0, 1)
    bpy.data.images["Leaves"].pack()
    save(source)
    assert failures(run) == {"source"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record: record.update(format=2), "Update Bakehouse"),
        (lambda record: record.update(kind="imposter"), "Did you mean 'impostor'"),
        (lambda record: record.pop("files"), "damaged"),
        (lambda record: record.update(settings=[]), "damaged"),
        (lambda record: record["files"]["mask"].update(path="../../tree.blend"), "not in the bake's own folder"),
    ],
)
def test_unusable_records_are_refused(change, cause, bake, run):
    edit_record(bake.folder, change)
    code, _, error = run("check", "baked")
    assert code == 2 and "bake.json" in error and cause in error


def test_a_record_saved_by_a_windows_editor_still_reads(bake):
    path = bake.folder / "bake.json"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert api.load(bake.folder) == bake
