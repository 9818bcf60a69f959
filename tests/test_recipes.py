"""Reading and writing recipes. Nothing here bakes."""

import random
import re
from pathlib import Path

import pytest
from batches import recipe
from build import ROOT

from bakehouse import api
from bakehouse.bakers import BAKERS
from bakehouse.core.settings import describe
from bakehouse.pipeline.budget import Budget
from bakehouse.pipeline.job import NO_SOURCE, Source, make_job
from bakehouse.pipeline.order import needs_of
from bakehouse.pipeline.recipe import read_recipe
from bakehouse.pipeline.recipe_writing import recipe_text

STUDIO = """
out = "Assets/Baked"

[defaults]
target = "unity"
size = 256
time-limit = 90
budget = { texture_size = 2048 }

[defaults.impostor]
frames = 12

[[job]]
kind = "impostor"
source = "trees/**/*.glb"
exclude = ["*_old.glb", "trees/drafts/"]
name = "{folder}_{stem}"
budget = { vertices = 40 }

[[job]]
kind = "wang-tiles"
source = "textures/*/"
tile-size = 64
time_limit = 5

[[job]]
kind = "cone-step"
from = "*_wang-tiles:height"
target = "godot"

[[job]]
kind = "grass-cluster"
source = "레벨/meadow.blend"
ground = "Hill"
density = "textures/gravel/thick.png"
"""


@pytest.fixture
def project(tmp_path):
    names = ["oak/Big.GLB", "oak/big_old.glb", "oak/._Big.glb", "oak/notes.txt", "elm/Big.glb", "drafts/a/b.glb"]
    for name in (*(f"trees/{name}" for name in names), "textures/gravel/thick.png", "textures/bricks.v2/a.png"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


def jobs_of(path):
    return {entry.job.name: entry.job for entry in read_recipe(path).entries}


def test_defaults_patterns_chains_and_inputs(project, monkeypatch):
    monkeypatch.chdir(project / "trees")
    entries = read_recipe(Path("..") / recipe(project, STUDIO).name).entries
    jobs, out = {entry.job.name: entry.job for entry in entries}, project / "Assets" / "Baked"
    tiles = ["bricks.v2_wang-tiles", "gravel_wang-tiles"]
    assert list(jobs) == ["elm_Big", "oak_Big", *tiles, *(f"{name}_cone-step" for name in tiles), "grass-cluster"]
    assert {entry.out.resolve() for entry in entries} == {out}
    assert [entry.time_limit for entry in entries] == [90, 90, 5, 5, 90, 90, 90]
    oak, cones, grass = jobs["oak_Big"], jobs["gravel_wang-tiles_cone-step"], jobs["grass-cluster"]
    assert oak.source.files == (project / "trees/oak/Big.GLB",)
    assert (oak.settings.size, oak.settings.frames, oak.common.target) == (256, 12, "unity")
    assert oak.budget == Budget(vertices=40, texture_size=2048)
    assert (cones.source, cones.common.target) == (Source((out / "gravel_wang-tiles",), role="height"), "godot")
    assert needs_of(entries) == {0: set(), 1: set(), 2: set(), 3: set(), 4: {2}, 5: {3}, 6: set()}
    assert grass.source == NO_SOURCE and grass.inputs == {
        "ground": Source((project / "레벨/meadow.blend",), ("Hill",)),
        "density": Source((project / "textures/gravel/thick.png",)),
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_recipe_saved_on_windows_is_the_same(encoding, project):
    clean = jobs_of(recipe(project, STUDIO))
    text = re.sub(r'"([^"\n]*/[^"\n]*)"', lambda match: "'" + match[1].replace("/", "\\") + "'", STUDIO)
    assert "'trees\\**\\*.glb'" in text
    (project / "recipe.toml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert jobs_of(project / "recipe.toml") == clean


def test_files_are_one_job_unless_a_pattern_found_them(project):
    def sizes(lines):
        jobs = jobs_of(recipe(project, f'[[job]]\nkind = "impostor"\nname = "{{folder}}"\n{lines}'))
        return {name: len(job.source.files) for name, job in jobs.items()}

    (project / "trees" / "oak [2].glb").touch()
    listed = 'source = ["trees/elm/Big.glb", "trees/oak [2].glb"]\n'
    assert sizes(listed) == {"elm": 2}
    assert sizes(listed + 'each = "file"') == {"elm": 1, "trees": 1}
    assert sizes('source = "trees/*/big.*"') == {"elm": 1, "oak": 1}
    assert sizes('source = "trees/*/big.*"\neach = "together"') == {"elm": 2}


def test_patterns_and_exclusions_reach_out_of_the_recipes_folder(project):
    text = '[[job]]\nkind = "impostor"\nsource = "../Trees/**/*.glb"\nexclude = ["../trees/oak/", "../trees/d*"]'
    assert list(jobs_of(recipe(project / "textures", text))) == ["Big_impostor"]


def test_a_pattern_never_takes_a_bake(project):
    (project / "baked" / "x").mkdir(parents=True)
    for name in ("bake.json", "x_color.png"):
        (project / "baked" / "x" / name).touch()
    jobs = jobs_of(recipe(project, '[[job]]\nkind = "cone-step"\nsource = "**/*.png"'))
    assert list(jobs) == ["a_cone-step", "thick_cone-step"]


JOB = '[[job]]\nkind = "impostor"\nsource = "trees/elm/Big.glb"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no jobs"),
        (JOB.replace("[[job]]", "[job]"), r"\[\[job\]\]"),
        (JOB.replace("[[job]]", "[[jobs]]"), "no key 'jobs'. Did you mean 'job'"),
        (JOB + "frame = 4", "job 1: There is no key 'frame'. Did you mean 'frames'"),
        (JOB + JOB.replace("source", "sources"), "job 2: .*Did you mean 'source'"),
        (JOB.replace("kind", "knid"), "Did you mean 'kind'"),
        (JOB.replace("impostor", "imposter"), "Did you mean 'impostor'"),
        ("[[job]]\nsize = 4", "names no kind"),
        ("[defaults]\ntraget = 'godot'\n" + JOB, "defaults: .*Did you mean 'target'"),
        ("[defaults.impostor]\nwrap = true\n" + JOB, "defaults: impostor: There is no key 'wrap'"),
        (JOB + "budget = { vertexes = 4 }", "Did you mean 'vertices'"),
        (JOB + "budget = 4", "should be a table"),
        (JOB + "name = 'oak'\nframes = 99", r"job 1 \(oak\): `frames` 99 is out of range"),
        (JOB + "frames = '8'", "takes a whole number"),
        (JOB + "time-limit = -1", "`time_limit` -1 is out of range"),
        (JOB + "time-limit = 1\ntime_limit = 2", "given twice"),
        (JOB + "name = 7", "takes text"),
        (JOB + "name = '../up'", "cannot name a bake"),
        (JOB + "each = 'files'", "Did you mean 'file'"),
        (JOB + "objects = []", "takes text"),
        (JOB + "from = 'x'", "both"),
        (JOB + JOB, "would share a folder with the earlier job"),
        (JOB.replace("elm", "*"), r"\{folder\}_\{stem\}"),
        (JOB.replace("elm", "*") + "name = 'far'", r"\{stem\}_far"),
        (JOB.replace("Big.glb", "*.fbx"), "matches no model or image"),
        (JOB + "exclude = '*.glb'", "leaves none"),
        (JOB.replace("elm", "*").replace("impostor", "hlod") + "name = '{folder}'\nids = 'a.json'", "share the ledger"),
        (JOB + "[[job]]\nkind = 'lod-mask'\nfrom = 'Big_imposter'", "Did you mean 'Big_impostor'"),
        ("[[job]]\nkind = 'impostor'", "needs a source"),
        ("[[job]]\nkind = 'grass-cluster'\nground = 'Hill'", "ground: Name a file"),
        (JOB.replace("trees/elm/", "art\\trees\\"), "single quotes"),
        (JOB.replace("trees/elm/", "art\\trees/"), "control character"),
        (JOB + "size 4", "not TOML.*line 4"),
        ("format = '1'\n" + JOB, "a number with no quotes"),
        (JOB + "size =\xa04", r"line 4.* in 'size =\\xa04'"),
        (JOB + "size = 0x" + "f" * 5000, "cannot be used"),
        ("format = 2\n" + JOB, "format 2"),
        ("a = " + "[" * 5000, "not TOML"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named_with_its_place(text, cause, project):
    with pytest.raises(api.InputError, match=f"recipe.toml: .*{cause}") as raised:
        read_recipe(recipe(project, text))
    assert "\n" not in str(raised.value)


def test_another_encoding_and_a_missing_file_are_named(project):
    (project / "recipe.toml").write_bytes((JOB + "name = 'été'").encode("cp1252"))
    with pytest.raises(api.InputError, match="Line 4 is not UTF-8"):
        read_recipe(project / "recipe.toml")
    with pytest.raises(api.InputError, match=r"absent\.toml: It cannot be read"):
        read_recipe(project / "absent.toml")


def test_any_value_under_any_key_is_taken_or_refused_with_a_message(project):
    chance, lines = random.Random(0), STUDIO.splitlines()
    values = ["1", "-1", "nan", "true", '""', '"*"', '"a:b"', "[]", "[1]", '["x", "y"]', "[[1]]", "{}", "{ a = 1 }"]
    values += ["1979-05-27", '{ from = "*" }', '{ objects = ["a"] }', '"\\u0000"', '"/"', "1e999", "[{}]"]
    keys = sorted({line.split(" = ")[0] for line in lines if " = " in line} | {"each", "objects", "job", "defaults"})
    refused = 0
    for _ in range(300):
        changed = list(lines)
        changed[chance.randrange(len(lines))] = f"{chance.choice(keys)} = {chance.choice(values)}"
        try:
            read_recipe(recipe(project, "\n".join(changed)))
        except api.InputError:
            refused += 1
    assert 150 < refused < 300


def test_jobs_come_back_from_their_recipe(project):
    jobs, out = list(jobs_of(recipe(project, STUDIO)).values()), project / "Assets" / "Baked"
    awkward = Source((project / "a \"b\" 'c' 木.blend",), ("x.glb", "\x7f\\{y}"), scene="Two")
    for kind, baker in BAKERS.items():
        changed = {each.name: not each.default for each in describe(baker.settings) if each.kind is bool}
        changed = dict(list(changed.items())[:1])
        source = awkward if baker.takes else NO_SOURCE
        jobs.append(make_job(kind, f"<{kind}>", source, changed | {"scale": 1e-06, "seed": 3}))
    jobs.append(make_job("hlod", "h", awkward, {}, ledger=project / "i.json"))
    back = jobs_of(recipe(project / "trees", recipe_text(jobs[::-1], project / "trees", out)))
    assert back == {job.name: job for job in jobs}
    assert [back[job.name].budget for job in jobs] == [job.budget for job in jobs]


def test_jobs_that_read_each_other_are_refused(run, project):
    text = "".join(f'[[job]]\nkind = "cone-step"\nname = "{a}"\nsource = "baked/{b}"\n' for a, b in ("ab", "ba"))
    code, _, error = run("bake", recipe(project, text))
    assert code == 2 and "read each other's bakes" in error


def test_the_sample_recipe_names_files_that_exist():
    entries = read_recipe(ROOT / "sample_blends" / "recipe.toml").entries
    needs = needs_of(entries)
    assert any(needs.values())
    assert all(
        path.exists() for index, each in enumerate(entries) for path in each.job.source.files if not needs[index]
    )
