"""Every kind through the API, the command and `blender -b`, at three sizes, and beside its peers.

This process loads neither bpy nor numpy, since a child's peak memory starts at its parent's.
"""

import argparse
import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from bakehouse.bakers import BAKERS
from benchmarks.running import costs
from benchmarks.workloads import Rivalry, Size, Work

ROOT = Path(__file__).parents[1]
BAKEHOUSE = (sys.executable, "-m", "bakehouse")
STEPS = {"api": "API", "command": "Command", "blender": "`blender -b`", "check": "Check", "preview": "Preview"}
Costs = dict[str, float]


def in_child(step: str, kind: str, size: Size, folder: Path) -> tuple[Any, Costs]:
    spent = costs(sys.executable, "-m", "benchmarks.child", step, kind, size.value, folder)
    return pickle.loads((folder / f"{step}.pickle").read_bytes()), spent


def flags(work: Work) -> Iterator[Any]:
    for name, value in {"objects": work.objects, **work.settings, **work.inputs}.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        elif values := value if isinstance(value, list | tuple) else [value]:
            yield from (f"--{flag}", *values)


def measure(kind: str, size: Size, folder: Path, steps: Sequence[str], blender: str) -> tuple[Work, dict[str, Costs]]:
    work: Work = in_child("build", kind, size, folder)[0]
    saved, found = list(folder.glob("source.blend")), {}
    if "api" in steps:
        seconds, spent = in_child("api", kind, size, folder)
        found["api"] = spent | {"Wall, s": seconds}
    if {"command", "check", "preview"} & set(steps):
        found["command"] = costs(*BAKEHOUSE, kind, *(work.files or saved), *flags(work), "--out", folder / "command")
    if "blender" in steps:
        words = (kind, *work.files, *flags(work), "--out", folder / "blender")
        found["blender"] = costs(blender, "-b", *saved, "--command", "bakehouse", *words)
    records = [json.loads(path.read_bytes()) for step in STEPS for path in folder.glob(f"{step}/*/bake.json")]
    assert len({repr((each["settings"], len(each["sources"]))) for each in records}) <= 1, f"{kind}: the jobs differ"
    if "check" in steps:
        found["check"] = costs(*BAKEHOUSE, "check", folder / "command")
    if "preview" in steps and size is Size.USUAL:
        found["preview"] = costs(*BAKEHOUSE, "preview", folder / "command", "--out", folder / "previews")
    return work, found


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def head(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def print_costs(kind: str, work: Work, found: Mapping[str, Costs], steps: Sequence[str]) -> None:
    times = (f"{found[step]['Wall, s']:.1f}" if step in found else "" for step in steps)
    cpu = f"{found['command']['CPU, s']:.1f}" if "command" in found else ""
    peak = max((spent["GB"] for step, spent in found.items() if step != "preview"), default=0)
    row(f"`{kind}`", work.what, *times, cpu, f"{peak:.2f}")


def install(blender: str, folder: Path) -> None:
    """This checkout's zip, in a profile of its own."""
    (folder / "profile").mkdir(exist_ok=True)
    os.environ["BLENDER_USER_RESOURCES"] = str(folder / "profile")
    extension, archive = (blender, "--command", "extension"), folder / "bakehouse.zip"
    costs(*extension, "build", "--output-filepath", archive)
    costs(*extension, "install-file", "--repo", "user_default", "--enable", archive)
    costs(blender, "-b", "--command", "bakehouse", "--version")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", metavar="KIND", default=list(BAKERS), help="all by default")
    parser.add_argument("--sizes", nargs="+", type=Size, default=list(Size), metavar="small|usual|large")
    parser.add_argument("--steps", nargs="+", choices=[*STEPS, "peers"], default=[*STEPS, "peers"])
    parser.add_argument("--blender", default=shutil.which("blender"), help="the executable; by default the PATH's")
    parser.add_argument("--keep", type=Path, help="leave the inputs, the bakes and the previews in this folder")
    given = parser.parse_args()
    if "blender" in given.steps and not given.blender:
        parser.error("There is no blender on the PATH. Give --blender, or leave that out of --steps.")
    return given


def time_kind(kind: str, given: argparse.Namespace, steps: Sequence[str], scratch: Path) -> list[Rivalry]:
    for size in given.sizes if steps else ():
        folder = fresh(scratch / f"{kind}-{size.value}")
        print_costs(kind, *measure(kind, size, folder, steps, given.blender), steps)
        if not given.keep:
            shutil.rmtree(folder)
    return in_child("peers", kind, Size.USUAL, fresh(scratch / f"{kind}-peers"))[0] if "peers" in given.steps else []


def main(given: argparse.Namespace, scratch: Path) -> int:
    os.environ["BAKEHOUSE_CACHE"] = str(scratch / "cache")
    os.environ["MESA_SHADER_CACHE_DIR"] = str(scratch / "shaders")  # A kind's first preview compiles its shaders.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if "blender" in given.steps:
        install(given.blender, scratch)
    print(f"`bakehouse --help` takes {sorted(costs(*BAKEHOUSE, '--help')['Wall, s'] for _ in range(5))[2]:.2f} s.")
    steps, rivalries, failed = [step for step in STEPS if step in given.steps], dict[str, list[Rivalry]](), False
    head("Kind", "Input", *(f"{STEPS[step]}, s" for step in steps), "Command's CPU, s", "Peak, GB")
    for kind in given.kinds:
        try:
            rivalries[kind] = time_kind(kind, given, steps, scratch)
        except subprocess.CalledProcessError as error:  # The other kinds are still worth their minutes.
            print(f"{kind}: {error}", file=sys.stderr)
            failed = True
    if any(rivalries.values()):
        head("Kind", "Measure", "Ours", "Peer", "Theirs", "Theirs over ours")
    for kind, each in ((kind, each) for kind, found in rivalries.items() for each in found):
        ours, theirs = (f"{float(f'{value:.3g}'):,g}" for value in (each.ours, each.theirs))
        row(f"`{kind}`", each.measure, ours, each.peer, theirs, f"{each.theirs / each.ours:.2f}")
    return int(failed)


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


if __name__ == "__main__":
    options = arguments()
    with tempfile.TemporaryDirectory() as temporary:
        kept = (options.keep or Path(temporary)).absolute()
        kept.mkdir(parents=True, exist_ok=True)
        os.chdir(ROOT)
        sys.exit(main(options, kept))
