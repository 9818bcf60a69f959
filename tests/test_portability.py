"""What Windows and macOS do otherwise, as far as Linux can show it: by mocks, and by reading the source."""

import ast
import errno
import ntpath
import os
import re
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import numpy as np
import pytest
from batches import COMMAND, height_map, hidden, recipe
from build import ROOT, snapshot

from bakehouse import api
from bakehouse.bakers.common import ranking
from bakehouse.bakers.shadow_proxy import grouping
from bakehouse.pipeline import file_names, lock, record, writing
from bakehouse.pipeline.expanding import part_name

FOLDERS = ("addon", "bakers", "core", "engine_scripts", "operators", "pipeline", "scene", "shading", "ui")
SOURCES = [*ROOT.glob("*.py"), *(path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.py")))]
UNPORTABLE = re.compile(
    r"\bos\.(fork|kill|killpg|setsid|nice|getuid|sysconf|uname|sched_\w+|mkfifo|symlink|link|pread|sync)\b"
    r"|^\s*(import|from) (resource|signal|select|pwd|termios|mmap|multiprocessing)\b"
    r"|\b(pass_fds|preexec_fn|start_new_session|NamedTemporaryFile|memmap|mmap_mode|shell=True)\b"
    r"|\bnp\.(int_|uint|long|longdouble|float128)\b"
    r"""|["']/(tmp|dev|proc|usr|home)\b""",
    re.MULTILINE,
)
ENCODING_AT = {"read_text": 0, "write_text": 1, "open": 2}
"""The place of that argument in a Path's methods."""


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(file_names, "IS_WINDOWS", True)
    monkeypatch.setattr(writing, "PATIENCE", (0, 0))


@pytest.fixture
def rebake(tmp_path):
    def rebake(**settings):
        return api.bake("cone-step", tmp_path / "h.png", out=tmp_path / "baked", **{"name": "oak"} | settings)

    height_map(tmp_path / "h.png")
    rebake()
    return rebake


def leaves_encoding_to_the_system(call):
    name = getattr(call.func, "attr", "")
    mode = call.args[0].value if call.args and isinstance(call.args[0], ast.Constant) else None
    if name not in ENCODING_AT or (name == "open" and call.args and (mode is None or "b" in mode)):
        return getattr(call.func, "id", "") == "open"
    return len(call.args) <= ENCODING_AT[name] and not any(each.arg == "encoding" for each in call.keywords)


def test_the_source_uses_nothing_that_windows_lacks_and_names_every_encoding():
    faults = []
    for path in SOURCES:
        text = path.read_text("utf-8")
        faults += [f"{path}: {each[0]}" for each in UNPORTABLE.finditer(text)]
        if re.search(r"open\(|_text\(", text):
            calls = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call))
            faults += [f"{path}:{call.lineno}" for call in calls if leaves_encoding_to_the_system(call)]
    assert faults == []


def test_the_repo_can_be_checked_out_there(windows):
    folders = (*FOLDERS, "docs", "tests", "benchmarks", "sample_blends")
    paths = [path.relative_to(ROOT) for folder in folders for path in (ROOT / folder).rglob("[!.]*")]
    assert [path for path in paths if file_names.name_rule(path.name) or len(str(path)) > 140] == []
    assert len({str(path).lower() for path in paths}) == len(paths)


@pytest.mark.parametrize("name", ["C:oak", "oak:stream", "CON", "nul.txt", "Com1", "aux .a", "a?", 'a"b', "<a>", "a|b"])
def test_a_name_that_windows_cannot_hold_is_refused_there(name, rebake, windows, tmp_path):
    before = snapshot(tmp_path)
    with pytest.raises(api.InputError, match="Windows allows none of"):
        rebake(name=name)
    assert snapshot(tmp_path) == before


def test_a_name_that_comes_from_an_object_is_made_fit(windows):
    name = part_name("{stem}_{kind}", "toon", Path("a.fbx"), "C:mixamo|Body?")
    assert name == "C_mixamo_Body__toon" and (PureWindowsPath("D:/baked") / name).parent == PureWindowsPath("D:/baked")
    assert not any(map(file_names.name_rule, ("console", "con_toon", "com10")))


def test_a_source_on_another_drive_keeps_its_whole_path(monkeypatch):
    monkeypatch.setattr(record, "os", SimpleNamespace(path=ntpath))
    monkeypatch.setattr(record, "Path", PureWindowsPath)
    folder = SimpleNamespace(resolve=lambda: PureWindowsPath("C:/game/baked/oak"))
    paths = ("c:/game/oak.glb", "D:/art/oak.glb", "//server/art/oak.glb")
    assert [record.relative_path(PureWindowsPath(each), folder) for each in paths] == ["../../oak.glb", *paths[1:]]


def test_a_file_that_another_program_holds_stops_the_bake_before_any_is_replaced(
    rebake, windows, tmp_path, monkeypatch
):
    before, real = snapshot(tmp_path), Path.open

    def opened(path, mode="r", *more, **options):
        if path.name == "oak_shader.glsl" and "+" in mode:
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", opened)
    with pytest.raises(api.InputError, match=r"oak_shader\.glsl .* another program has it open"):
        rebake(invert=True)
    assert snapshot(tmp_path) == before


def test_a_scanner_that_holds_each_new_file_for_a_moment_is_waited_for(rebake, windows, tmp_path, monkeypatch):
    scanned = set()

    def held_once(real):
        def move(path, target):
            if path not in scanned:
                scanned.add(path)
                raise PermissionError(errno.EACCES, "Access is denied")
            real(path, target)

        return move

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, held_once(getattr(os, name)))
    assert rebake(invert=True).is_intact and len(scanned) > 3 and not hidden(tmp_path)


def test_a_path_that_is_too_long_is_named_as_the_cause(windows):
    with pytest.raises(api.BakeError, match="longer than Windows allows"), writing.explained(Path("baked")):
        raise FileNotFoundError(errno.ENOENT, "The system cannot find the path specified", "C:\\" + "folder\\" * 40)


def test_the_lock_waits_its_turn_and_is_closed_before_it_is_deleted(tmp_path, monkeypatch):
    steps, close, unlink = [], os.close, Path.unlink

    def locking(descriptor, mode, count):
        if "wait" not in steps:
            raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2))
    monkeypatch.setattr(lock, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(os, "close", lambda descriptor: (steps.append("close"), close(descriptor)))
    monkeypatch.setattr(Path, "unlink", lambda path: (steps.append("delete"), unlink(path)))
    with lock.locked(tmp_path / "lock", lambda: steps.append("wait")):
        steps.append("work")
    assert steps == ["close", "wait", "work", "close", "delete"]


def test_a_file_that_changed_only_its_case_is_not_deleted_as_outdated(rebake, tmp_path, monkeypatch):
    """A link from the old spelling to the new stands in for a disk that ignores case."""
    folder = tmp_path / "baked" / "oak"
    (folder / "oak_CONE.png").symlink_to("oak_cone.png")
    text = (folder / "bake.json").read_text("utf-8")
    (folder / "bake.json").write_text(text.replace("oak_cone.png", "oak_CONE.png"), "utf-8")
    assert rebake().is_intact and (folder / "oak_CONE.png").exists()


def test_packed_keys_do_not_rely_on_a_default_integer_of_64_bits(monkeypatch):
    """On Windows it has 32, in the numpy of Blender 4."""
    points, arange = np.random.default_rng(0).random((2, 100)), np.arange
    codes = ranking._morton_codes(points)
    monkeypatch.setattr(np, "arange", lambda *span, dtype=np.int32: arange(*span, dtype=dtype))
    monkeypatch.setattr(np, "sum", lambda rows, axis: np.add.reduce(rows, axis, np.asarray(rows).dtype))
    assert codes.max() > 2**32 and np.array_equal(ranking._morton_codes(points), codes)
    assert grouping._distinct(np.int32([3, 1, 2]), np.int32([1, 2, 1])).tolist() == [[1, 1], [2, 3]]


def test_a_console_and_a_locale_that_lack_a_names_letters(tmp_path):
    height_map(tmp_path / "나무.png")
    recipe(tmp_path, '[[job]]\nkind = "cone-step"\nsource = "나무.png"\n[[job]]\nkind = "cone-step"\nsource = "木.png"')
    variables = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"}
    done = subprocess.run(
        [*COMMAND, "bake", "recipe.toml"], cwd=tmp_path, env=variables, capture_output=True, check=False
    )
    assert done.returncode == 2 and rb"\ub098\ubb34_cone-step: baked" in done.stdout and rb"\u6728.png" in done.stderr
    assert b"Warning" not in done.stderr and b"\r" not in (tmp_path / "baked/나무_cone-step/bake.json").read_bytes()
