"""A full disk, a read-only one and a kill each leave earlier output whole, and the first two say so."""

import errno
import itertools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from batches import COMMAND, height_map, hidden, recipe
from build import SMALL_FLAGS, cube, edit_record, save, snapshot
from buildings import QUICK_FLAGS, row

from bakehouse import api
from bakehouse.bakers import BAKERS
from bakehouse.core.progress import Progress
from bakehouse.pipeline import tasks
from bakehouse.pipeline.writing import system_errors

pytestmark = pytest.mark.usefixtures("in_process")
JOB = '[[job]]\nkind = "cone-step"\nsource = "h.png"\nname = "oak"\ntarget = "godot"\n'
WRITES = ((Path, "write_bytes"), (Path, "mkdir"), (os, "replace"), (os, "rename"), (os, "open"))
COMMANDS = {
    "bake": ("bake", "recipe.toml", "--out", "out"),
    "reports": ("check", "recipe.toml", "--out", "none", "--json", "out/a", "--junit", "out/b", "--report", "out"),
    "script": ("script", "unity", "--out", "out"),
    "template": ("openjd", "recipe.toml", "--template", "out/farm.json"),
    "preview": ("preview", "baked", "--out", "out"),
}


def quick_preview(stored, source, out):
    paths = [out / f"{stored.name}_{part}" for part in ("near.png", "preview.blend")]
    for path in paths:
        path.write_bytes(repr(stored.settings).encode())
    return paths


@pytest.fixture
def project(run, tmp_path, monkeypatch):
    """Gives a function that runs a command, and then changes what its next run would write."""
    baker, steps = BAKERS["cone-step"], BAKERS["cone-step"].load()
    monkeypatch.setitem(BAKERS, "cone-step", replace(baker, load=lambda: replace(steps, preview=quick_preview)))
    monkeypatch.setattr("bakehouse.shading.studio.require_eevee", lambda: None)
    height_map(tmp_path / "h.png", size=8)
    assert run("bake", recipe(tmp_path, JOB))[0] == 0

    def written_once(words):
        assert run(*words)[0] < 2
        recipe(tmp_path, JOB + "invert = true\n" + JOB.replace("oak", "elm") * (words[0] != "bake"))
        assert run("bake", "recipe.toml", "--only", "oak")[0] == 0
        for path in (tmp_path / "out").glob("*.cs"):
            path.write_bytes(path.read_bytes()[:100])
        return snapshot(tmp_path / "out")

    return written_once


@contextmanager
def failing(monkeypatch, number, error):
    """That write fails, and so does each after it. Gives a list that then is not empty."""
    calls, failed = itertools.count(), []

    def wrapped(real, name):
        def write(path, *args, **options):
            is_read = (name == "open" and not args[0] & (os.O_WRONLY | os.O_RDWR)) or (
                name == "mkdir" and path.exists()
            )
            if is_read or next(calls) < number:
                return real(path, *args, **options)
            failed.append(path)
            if name == "write_bytes":
                real(path, args[0][:10])
            raise error

        return write

    with monkeypatch.context() as patch:
        for holder, name in WRITES:
            patch.setattr(holder, name, wrapped(getattr(holder, name), name))
        yield failed


def restore(folder, files):
    shutil.rmtree(folder)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def timeless(files):
    return {name: re.sub(rb'time(stamp)?="[^"]*"', b"", data) for name, data in files.items()}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("error", "cause"),
    [(OSError(errno.ENOSPC, "No space left on device"), "disk is full"), (KeyboardInterrupt(), "Interrupted")],
    ids=["full", "interrupted"],
)
def test_a_failure_at_any_write_leaves_each_thing_as_it_was_or_as_it_should_be(
    command, error, cause, project, run, tmp_path, monkeypatch
):
    words, out = COMMANDS[command], tmp_path / "out"
    before = project(words)
    run(*words)
    after = timeless(snapshot(out))
    assert timeless(before) != after
    for number in itertools.count():
        restore(out, before)
        with failing(monkeypatch, number, error) as failed:
            code, _, message = run(*words)
        if not failed:
            break
        if command == "bake":
            api.load(out / "oak")
        now, old = timeless(snapshot(out)), timeless(before)
        assert now.keys() == old.keys() and not hidden(out), failed
        assert now in (old, after) if command == "bake" else all(now[key] in (old[key], after[key]) for key in now)
        assert (code and cause in message) or now == after, "only the cache may fail without a word"
        assert "was." not in message or command != "bake" or now == old
    assert number > 1


def test_a_ledger_is_never_half_written_nor_behind_its_bake(run, tmp_path, monkeypatch):
    def count(path):
        return len(json.loads(path.read_bytes())["pieces"])

    def words():
        return "hlod", save(tmp_path / "row.blend"), "--ids", "out/ids.json", "--out", "out", *QUICK_FLAGS

    (out := tmp_path / "out").mkdir()
    row("A")
    assert run(*words())[0] == 0
    row("B")[0].location.x = 5
    before, real = snapshot(out), Path.write_bytes

    def full(path, data):
        if path.parent != out:
            return real(path, data)
        real(path, data[:10])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    code, _, message = run(*words())
    assert code == 1 and "ids.json cannot be written: the disk is full" in message
    assert snapshot(out) == before and count(out / "ids.json") == 1


def test_a_preview_replaces_no_file_of_a_bake(project, tmp_path):
    (tmp_path / "baked/oak/oak_cone.png").rename(tmp_path / "baked/oak/oak_near.png")
    edit_record(tmp_path / "baked/oak", lambda record: record["files"]["cone"].update(path="oak_near.png"))
    before = snapshot(tmp_path)
    with pytest.raises(api.InputError, match="is a file of a bake"):
        tasks.preview_task(api.load("baked/oak"), tmp_path / "baked/oak", None, Progress())
    assert snapshot(tmp_path) == before


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_report_can_go_into_a_pipe_or_through_a_link(run, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("kept.xml")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert run("check", recipe(tmp_path, JOB), "--json", "pipe", "--junit", "link")[0] == 1
    assert json.loads(os.read(reader, 1 << 16))["failed"] == 1 and b"<failure" in (tmp_path / "kept.xml").read_bytes()
    os.close(reader)


def test_a_lack_of_memory_or_permission_is_no_bug():
    with pytest.raises(api.BakeError, match="Memory ran out"), system_errors():
        bytearray(1 << 60)
    with pytest.raises(api.InputError, match=r"oak\.png: Permission denied"), system_errors():
        raise PermissionError(errno.EACCES, "Permission denied", "oak.png")


KILLED = """import os, sys
from bakehouse.addon.cli import main
def hook(event, args):
    if event == "os.rename":
        os._exit(9)
sys.addaudithook(hook)
main(sys.argv[1:])"""


@pytest.mark.slow
@pytest.mark.parametrize("command", ["reports", "script", "template"])
def test_a_kill_leaves_the_earlier_file(command, project, run, tmp_path):
    before = project(COMMANDS[command])
    assert subprocess.run([sys.executable, "-B", "-c", KILLED, *COMMANDS[command]], check=False).returncode == 9
    assert snapshot(tmp_path / "out").items() >= before.items()
    run(*COMMANDS[command])
    assert not hidden(tmp_path / "out")


def on_small_disk(script, *words, **variables):
    """A shell's script, with a tmpfs of 2 MB at `disk` that only it sees. `b` is the command."""
    Path("disk").mkdir()
    if (
        not shutil.which("unshare")
        or subprocess.run(["unshare", "-m", "mount", "-t", "tmpfs", "x", "disk"], check=False).returncode
    ):
        pytest.skip("needs leave to mount")
    head = f'b() {{ {shlex.join(COMMAND)} "$@" 2>&1; echo "exit $?"; }}; mount -t tmpfs -o size=2m x disk\n'
    head += 'fill() { rm -f disk/fill; cat /dev/zero > disk/fill 2>/dev/null; truncate -s -"$1" disk/fill; }\n'
    command = ["unshare", "-m", "sh", "-c", head + script, "sh", *map(str, words)]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
def test_a_disk_that_really_is_full_or_read_only(run, tmp_path):
    height_map(tmp_path / "h.png", size=128)
    recipe(tmp_path, JOB)
    script = """
    all() { b bake recipe.toml --out disk --force; b script gltf --out disk; b check recipe.toml --report disk; }
    all > /dev/null; cp -r disk before; echo 'invert = true' >> recipe.toml
    for room in 0 4096 40960; do fill $room; b bake recipe.toml --out disk; done
    fill 0; all; rm disk/fill; mount -o remount,ro disk; all; cp -r disk after"""
    told = on_small_disk(script)
    assert told.count("the disk is full") == told.count("exit 1") == 6, told
    assert told.count("it is read-only") == told.count("exit 2") == 3, told
    assert told.count("is as it was") == 9 and snapshot(tmp_path / "before") == snapshot(tmp_path / "after"), told


@pytest.mark.slow
@pytest.mark.parametrize("flags", [("--target", "unity"), ("--jobs", "1")])
def test_a_full_disk_under_temporary_files_or_the_cache(flags, run, tmp_path):
    cube()
    words = ("impostor", save(tmp_path / "block.blend"), *SMALL_FLAGS, *flags)
    assert run(*words)[0] == 0
    before = snapshot(tmp_path / "baked")
    script = 'for room in 8192 65536; do fill $room; TMPDIR=$PWD/disk b "$@" --seed 1; done; fill 0; b "$@"'
    told = on_small_disk(script, *words, BAKEHOUSE_CACHE=str(tmp_path / "disk" / "cache"))
    assert re.findall(r"exit \d", told) == ["exit 1", "exit 1", "exit 0"] and "Traceback" not in told, told
    assert len(re.findall("disk (is )?full", told)) == 2 and snapshot(tmp_path / "baked") == before, told
