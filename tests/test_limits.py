"""Every stated limit is refused quickly, under caps on memory and CPU time. tests/limits has the cases."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from limits import all_cases

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")]


@pytest.fixture
def empty_file():
    """The cases have a Blender of their own."""


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    """One process serves all cases, and another is started only after a cap has ended it."""
    processes = []

    def outcome(name):
        if not processes or processes[-1].poll() is not None:
            root = tmp_path_factory.mktemp("limits")
            paths = os.pathsep.join(filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]))
            variables = os.environ | {"PYTHONPATH": paths, "BAKEHOUSE_CACHE": str(root / "cache")}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            processes.append(subprocess.Popen([sys.executable, "-m", "limits", root], env=variables, **pipes))
        print(name, file=processes[-1].stdin, flush=True)
        answer = next((line for line in processes[-1].stdout if line.startswith("{")), "")  # Blender may greet first.
        assert answer, f"it passed a cap (SIGPROF, -27, is that on CPU time) or crashed: {processes[-1].wait()}"
        return json.loads(answer)

    yield outcome
    for process in processes:
        process.kill()
        process.communicate()


@pytest.mark.parametrize("name", all_cases())
def test_input_past_a_limit_is_refused_quickly_and_leaves_earlier_output_whole(capped, name):
    outcome = capped(name)
    assert outcome["code"] == 2, outcome["message"]
    assert all(text in outcome["message"] for text in all_cases()[name].texts), outcome["message"]
    assert outcome["is_whole"]
