"""`python -m awkward SUBJECT STAGE FOLDER`, in tests/: bakes both ways into the folder, and prints how they differ."""

import sys
from pathlib import Path

import bpy  # noqa: F401  It brings mathutils.

from bakehouse import api

from . import stages
from .likeness import Comparison
from .subjects import SUBJECTS

subject, stage, folder = SUBJECTS[sys.argv[1]], getattr(stages, sys.argv[2]), Path(sys.argv[3]).absolute()
tidy, other = subject.baked(folder / "Tidy"), subject.baked(folder / sys.argv[2], stage)
print("Failed:", [each for each in api.check(other).findings if not each.passed])
print("Gaps:", {name: round(gap, 3) for name, gap in Comparison(tidy, other, stage).gaps.items() if gap > 0.004})
