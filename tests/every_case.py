"""The CASES of every `damage_*.py`."""

from importlib import import_module
from pathlib import Path

CASES = {
    name: case
    for path in sorted(Path(__file__).parent.glob("damage_*.py"))
    for name, case in import_module(path.stem).CASES.items()
}
