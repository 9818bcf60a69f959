"""The figures of docs/validation.md. `damage` also writes docs/seeded-damage.md.

python -m benchmarks.validation [damage] [page]
"""

import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy

from bakehouse.core.progress import Progress
from bakehouse.pipeline.reports.checked import Checked, check_folder
from bakehouse.pipeline.reports.page import page_bytes

from .running import command

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))

from damage import DAMAGES, LACKS  # noqa: E402
from every_case import CASES  # noqa: E402

SAMPLES = ("tree", "house", "bush", "meadow")
PREFACE = """# Seeded damage

[Validation](validation.md#seeded-damage) says how each damage is made, and how this page is. A cell counts the damaged
bakes that `check` fails, of those that were tried, for a .glb and an .fbx target together. `record` is the shader's
values in `bake.json`, and `all` is all of a bake's meshes at once.

A letter says why a damage cannot touch some part of that file. A dash says that it cannot touch any, because:

| Damage | Cannot touch a part if |
|---|---|
"""


def damage() -> None:
    found: dict[str, list[Any]] = defaultdict(list)
    for case in CASES.values():
        for target in case.targets:
            bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
            with tempfile.TemporaryDirectory() as folder:
                found[case.kind] += case.outcomes(Path(folder), target)
    print("\n| Kind | Caught | Tried |\n|---|---|---|")
    for kind, outcomes in {**found, "all": [each for own in found.values() for each in own]}.items():
        print(f"| {kind} | {_score(outcomes).replace('/', ' | ')} |")
    lacks = "".join(f"| {_capital(name)} | {_capital(reason)} |\n" for name, reason in LACKS.items())
    sections = "".join(_section(kind, outcomes) for kind, outcomes in found.items())
    (ROOT / "docs" / "seeded-damage.md").write_text(PREFACE + lacks + sections, "utf-8")


def _section(kind: str, outcomes: list[Any]) -> str:
    spared: dict[str, set[str]] = defaultdict(set)
    for each in outcomes:
        if each.reason and each.reason != LACKS[each.damage]:
            spared[each.reason].add(each.part)
    letters = dict(zip(spared, "abcdefghijklmnopqrstuvwxyz", strict=False))
    lines = [f"\n## {kind}\n", f"| File | {' | '.join(map(_capital, DAMAGES))} |", "|---" * (len(DAMAGES) + 1) + "|"]
    for role in dict.fromkeys(each.role for each in outcomes):
        cells = []
        for name in DAMAGES:
            own = [each for each in outcomes if (each.role, each.damage) == (role, name)]
            marks = sorted({letters[each.reason] for each in own if each.reason in letters})
            cells.append(" ".join([*[_score(own)] * any(not each.reason for each in own), *marks]) or "-")
        lines.append(f"| `{role}` | {' | '.join(cells)} |")
    notes = [
        f"- {letters[reason]}: {', '.join(f'`{each}`' for each in sorted(parts))}: {reason}."
        for reason, parts in spared.items()
    ]
    return "\n".join([*lines, *[""] * bool(notes), *notes]) + "\n"


def _score(outcomes: list[Any]) -> str:
    return f"{sum(bool(each.caught_by) for each in outcomes)}/{sum(not each.reason for each in outcomes)}"


def _capital(text: str) -> str:
    return text if text.startswith("sRGB") else text[0].upper() + text[1:]


def page() -> None:
    """On the saved jobs of some samples, at their own sizes."""
    with tempfile.TemporaryDirectory() as out:
        command(
            sys.executable,
            "-m",
            "bakehouse",
            "bake",
            *(ROOT / "sample_blends" / f"{each}.blend" for each in SAMPLES),
            "--out",
            out,
        )
        print("\n| Bake | Check, s of CPU | With pictures | In the page, KB |\n|---|---|---|---|")
        results = []
        for folder in sorted(path.parent for path in Path(out).glob("*/bake.json")):
            (_, plain), (pictured, whole) = (_timed(folder, with_pictures) for with_pictures in (False, True))
            size = len(page_bytes([pictured])) - len(page_bytes([]))
            print(f"| {pictured.kind} | {plain:.1f} | {whole:.1f} | {size / 1e3:.0f} |")
            results.append(pictured)
    started = time.process_time()
    content = page_bytes([replace(results[at % len(results)], name=f"bake {at}") for at in range(1000)])
    print(f"\nA page of 1,000: {len(content) / 1e6:.0f} MB, written in {time.process_time() - started:.1f} s of CPU")


def _timed(folder: Path, with_pictures: bool) -> tuple[Checked, float]:
    started = time.process_time()
    return check_folder(folder, None, with_pictures, Progress()), time.process_time() - started


if __name__ == "__main__":
    for part in (damage, page):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
