"""The commands that the manual shows. Blender's own Python imports this too, so it needs nothing else."""

import re
import shlex
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks_of(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def commands_of(page, program):
    """The arguments of each line that starts this program, in order."""
    lines = "".join(blocks_of(page, "sh")).replace("\\\n", " ").splitlines()
    commands = filter(None, (shlex.split(line, comments=True) for line in lines))
    return [arguments for first, *arguments in commands if Path(first).name == program]


def copy_samples(folder):
    shutil.copytree(ROOT / "sample_blends", folder / "sample_blends", ignore=shutil.ignore_patterns("baked", "*.py*"))
