"""With its hashes mended, each kind of damage in each file of each kind of bake must still fail the check."""

import numpy as np
import pytest
from bake_parts import parts_of
from damage import assert_caught
from damage_cases import lawn
from every_case import CASES

from bakehouse import api
from bakehouse.bakers.pivot_painter import checks
from bakehouse.core.findings import Finding
from bakehouse.core.rows import matching_rows
from bakehouse.pipeline.storage import read_files


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["glb", "fbx"])
@pytest.mark.parametrize("name", CASES)
def test_all_damage_is_caught(name, suffix, tmp_path):
    """For an .fbx, each damage is made in one way only. The benchmark tries them all."""
    case, is_fbx = CASES[name], suffix == "fbx"
    outcomes = case.outcomes(tmp_path, case.targets[is_fbx], *((case.for_fbx, 1) if is_fbx else ()))
    assert [str(each) for each in outcomes if each.is_missed] == []
    assert sum(bool(each.caught_by) for each in outcomes) > 5


@pytest.mark.parametrize("target", ["gltf", "unity", "unreal"])
def test_a_part_that_is_written_back_unchanged_reads_as_before(target, tmp_path):
    """Or every case would be caught, and for the wrong reason."""
    bake = api.bake("lod-mask", lawn(tmp_path, target), out=tmp_path, target=target, dither_size=16, keep=[0.5])
    before = read_files(bake).baked
    for part in parts_of(bake):
        part.write(part.values)
        after = read_files(api.load(bake.folder)).baked
        assert after.shader == before.shader
        for one, other in zip(before.meshes.values(), after.meshes.values(), strict=True):
            assert one.materials == other.materials
            layers = (
                [each.positions, each.normals, *each.uvs.values(), *each.colors.values()] for each in (one, other)
            )
            assert all(np.allclose(*pair, atol=1e-6) for pair in zip(*layers, strict=True))


@pytest.mark.parametrize("target", ["gltf", "unreal"])
def test_a_skin_that_is_written_back_unchanged_is_the_same_file(target, tmp_path):
    bake = CASES["fracture of shards"].baked(tmp_path, target)
    parts = [part for part in parts_of(bake) if part.form in ("joints", "keys")]
    for part in parts:
        part.write(part.values)
        assert not bake.altered_files()
    assert len(parts) == 2


def test_the_harness_names_what_a_blind_check_misses(tmp_path, monkeypatch):
    bake = api.bake("pivot-painter", lawn(tmp_path, "gltf"), out=tmp_path, storage="uvs")
    monkeypatch.setattr(checks, "check", lambda *_: [Finding("nothing", True, "")])
    with pytest.raises(AssertionError, match=r"(?s)mesh uv0: flipped V.*mesh pivot: shifted IDs.*height: wrong unit"):
        assert_caught(bake)
    assert not api.load(bake.folder).altered_files()


def test_rows_are_found_as_by_brute_force():
    random = np.random.default_rng(0)
    known, slack = random.integers(6, size=(300, 4)) * (1.0, 10, 0.1, 1), np.array([0.2, 2, 0.02, 0.2])
    sought = np.vstack([known[:200] + random.uniform(-1.3, 1.3, (200, 4)) * slack, np.full((1, 4), np.nan)])
    is_near, found = (abs(sought[:, None] - known) <= slack).all(axis=2), matching_rows(sought, known, slack)
    assert np.array_equal(found >= 0, is_near.any(axis=1)) and 30 < np.sum(found >= 0) < 170
    assert is_near[found >= 0, found[found >= 0]].all()
