"""The shape of the repo: its layers and its packaging."""

import ast
import re
import subprocess
import sys
import tomllib

import pytest
from build import ROOT

LAYERS = ("ui", "operators", "addon", "pipeline", "bakers", "shading", "scene", "core")
MODULES = [path for layer in LAYERS for path in sorted((ROOT / layer).rglob("*.py"))]


def imports(path):
    """Each import of a file, as its dotted parts. The project's own start with an empty one."""
    package = ("", *path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            yield from ((*base, *filter(None, (node.module or "").split(".")), alias.name) for alias in node.names)


def test_imports_point_down_and_stay_out_of_other_bakers():
    kinds = {path.name for path in (ROOT / "bakers").iterdir() if path.is_dir()} - {"common"}
    for path in MODULES:
        layer, *inside = path.relative_to(ROOT).parts
        for first, *rest in imports(path):
            allowed = {
                "",
                "numpy",
                *sys.stdlib_module_names,
                *(() if layer == "core" else ("bpy", "bmesh", "blf", "mathutils")),
            }
            assert first in allowed, f"{path} imports {first}"
            if not first:
                assert LAYERS.index(rest[0]) >= LAYERS.index(layer), f"{path} imports upwards from {rest[0]}"
                if rest[0] == "bakers" and rest[1] in kinds:
                    assert inside[0] in (rest[1], "__init__.py"), f"{path} reaches into {rest[1]}"


def test_versions_of_blender_are_told_apart_in_one_module():
    assert [path.name for path in MODULES if re.search(r"app\.version\b", path.read_text("utf-8"))] == ["versions.py"]


def test_the_package_and_the_extension_agree():
    project, manifest = (
        tomllib.loads((ROOT / name).read_text("utf-8")) for name in ("pyproject.toml", "blender_manifest.toml")
    )
    folders = {".".join(("bakehouse", *path.relative_to(ROOT).parts[:-1])) for path in MODULES}
    assert set(project["tool"]["setuptools"]["packages"]) == {"bakehouse", *folders}
    assert project["project"]["version"] == manifest["version"]


@pytest.mark.parametrize("words", [["--help"], ["--version"], ["impostor", "--help"]])
def test_help_loads_nothing_heavy(words, tmp_path):
    script = f"import sys; from bakehouse.addon.cli import main; assert main({words}) == 0; "
    script += "assert not {'bpy', 'numpy'} & set(sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True, text=True)
    assert "bakehouse" in printed.stdout
