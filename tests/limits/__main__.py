"""The capped process. It runs each case that a line of its input names, and answers with a line of JSON."""

import io
import json
import os
import resource
import shutil
import signal
import sys
import traceback
from contextlib import redirect_stderr
from pathlib import Path

import bpy
from batches import height_map
from build import snapshot

from bakehouse.addon.cli import main

from . import all_cases

MOST_BYTES, MOST_CPU_SECONDS, MOST_SECONDS = 2 << 30, 8, 120
"""They stop a bake that starts in earnest. The slowest refusal takes a third of the CPU's, so load cannot trip it."""
NAME = "earlier"


def outcome(case, earlier):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    words, out = [str(word) for word in case.build()], Path("baked")
    shutil.copytree(earlier, out, dirs_exist_ok=True)
    if words[0] not in ("bake", "check", "openjd", "preview") and not {"--name", "--each"} & set(words):
        words += ["--name", NAME]
    before = snapshot(out)
    # Either signal ends the process, even inside native code. The second is for a worker that hangs.
    signal.setitimer(signal.ITIMER_PROF, MOST_CPU_SECONDS)
    signal.alarm(MOST_SECONDS)
    try:
        with redirect_stderr(io.StringIO()) as errors:
            code = main(words)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.alarm(0)
    return {"code": code, "message": errors.getvalue(), "is_whole": snapshot(out) == before}


def serve(root):
    answers, cases = os.fdopen(os.dup(1), "w", buffering=1), all_cases()
    os.dup2(2, 1)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    assert main(["cone-step", str(height_map(root / "h.png")), "--name", NAME, "--out", str(root / "baked")]) == 0
    for number, line in enumerate(sys.stdin):
        (folder := root / str(number)).mkdir()
        os.chdir(folder)
        try:
            answer = outcome(cases[line.strip()], root / "baked")
        except Exception:
            answer = {"code": None, "message": traceback.format_exc()}
        print(json.dumps(answer), file=answers)
        os.chdir(root)
        shutil.rmtree(folder)


serve(Path(sys.argv[1]))
