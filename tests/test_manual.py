"""The manual: its tables are the declarations', its links lead somewhere, and what it shows runs."""

import re
import runpy
import subprocess
import sys

import numpy as np
import pytest
from build import edit_map
from manual import PAGES, ROOT, blocks_of, commands_of, copy_samples

from bakehouse import api
from bakehouse.bakers import BAKERS
from bakehouse.core.images import read_image, write_image
from bakehouse.core.progress import Progress
from bakehouse.core.settings import describe
from bakehouse.pipeline.job import Common
from bakehouse.pipeline.tasks import preview_task

HEADINGS = ["Steps", "Settings", "Files", "In an engine", "Limits", "The check"]


def text_of(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def settings_table(declared):
    rows = (
        f"| `{each.flag}` | {each.shown_values} | {each.shown_default} | {each.help} |\n" for each in describe(declared)
    )
    return "| Setting | Values | Default | |\n|---|---|---|---|\n" + "".join(rows)


@pytest.mark.parametrize(
    ("page", "declared"), [("commands", Common), *((kind, each.settings) for kind, each in BAKERS.items())]
)
def test_it_has_the_declared_settings(page, declared):
    table = settings_table(declared)
    assert table in text_of(page), f"Put this table in docs/{page}.md:\n{table}"


@pytest.mark.parametrize("kind", BAKERS)
def test_a_kind_has_a_whole_page_a_row_in_the_readme_and_a_benchmark(kind):
    text = text_of(kind)
    assert [each for each in re.findall(r"^## (.*)", text, re.MULTILINE) if each in HEADINGS] == HEADINGS
    assert "](images/" in text.split("\n## ")[0]
    assert any(words[0] in (kind, "bake") for words in commands_of(ROOT / "docs" / f"{kind}.md", "bakehouse"))
    assert f"| [`{kind}`](docs/{kind}.md) |" in PAGES[0].read_text("utf-8")
    assert (ROOT / "benchmarks" / "workloads" / f"{kind.replace('-', '_')}.py").exists()


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_links_lead_somewhere_and_every_page_and_picture_is_linked():
    linked, broken = {PAGES[0]}, []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            linked.add(target := (page.parent / path).resolve() if path else page)
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
    assert not [each.name for each in (*PAGES, *(ROOT / "docs" / "images").iterdir()) if each not in linked]


@pytest.mark.slow
@pytest.mark.parametrize("page", [each for each in PAGES if commands_of(each, "bakehouse")], ids=lambda page: page.stem)
def test_its_commands_run(page, run, tmp_path):
    """tests/installed runs those that start Blender, and test_farms.py those that need a cluster."""
    copy_samples(tmp_path)
    for words in (each for each in commands_of(page, "bakehouse") if "--scheduler" not in each):
        code, out, err = run(*words)
        assert (code, err) == (0, ""), f"{words}\n{out}"


@pytest.mark.slow
def test_the_apis_examples_run(tmp_path, monkeypatch):
    copy_samples(tmp_path)
    monkeypatch.setenv("PWD", str(tmp_path))  # As a shell does. Blender 4.5 opens relative paths from there.
    script = "\n".join(blocks_of(ROOT / "docs" / "api.md", "python"))
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, timeout=300, check=False)
    assert done.returncode == 0, done.stderr.decode()
    assert [api.load(path.parent).job.kind for path in tmp_path.rglob("bake.json")].count("impostor") == 2


@pytest.mark.slow
def test_the_example_baker_works_as_a_kind(run, tmp_path, monkeypatch):
    """A flat half, and a half that rises by 45°."""
    monkeypatch.setitem(BAKERS, "slope", runpy.run_path(str(ROOT / "docs/examples/slope.py"))["BAKER"])
    write_image(tmp_path / "hill.png", np.tile(np.uint8(np.arange(-32, 32).clip(0) * 8)[:, None], (64, 1, 1)))
    assert run("slope", "hill.png", "--height", 0.5, "--target", "godot", "--check")[0] == 0
    bake = api.load(tmp_path / "baked" / "hill_slope")
    assert read_image(bake.files["slope"].path)[9, [9, 50], 0].tolist() == pytest.approx([0, 127.5], abs=1)
    grass, rock = read_image(preview_task(bake, tmp_path / "previews", None, Progress())[0])[128, [40, 200]].astype(int)
    assert grass[1] > grass[0] + 40 and rock[0] > rock[1]
    edit_map(bake, "slope", lambda pixels: pixels[:, ::-1])
    assert not api.check(bake).passed
