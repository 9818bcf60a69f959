"""A recipe as an Open Job Description template: a task for each job, which runs `bakehouse bake --only` on it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from .expanding import Entry
from .order import depths, needs_of

SPECIFICATION = "jobtemplate-2023-09"
MOST_TASKS = 1024
"""In one step, by the specification."""


def job_template(recipe: Path, entries: Sequence[Entry], folder: Path, flags: Sequence[str]) -> dict[str, Any]:
    """For a template in `folder`. The entries are the recipe's, so they share one output folder. Each task's
    command ends in the `flags`."""
    for entry in entries:
        if "{{" in entry.job.name or "}}" in entry.job.name:
            raise InputError(f"A farm would take the braces in {entry.job.name!r} for a parameter. Rename that job.")
    words = ["bake", "{{Param.Project}}/{{Param.Recipe}}", "--out", "{{Param.Out}}", "--only={{Task.Param.Job}}"]
    action = {"command": "{{Param.Bakehouse}}", "args": [*words, *flags]}
    return {
        "specificationVersion": SPECIFICATION,
        "name": "Bakehouse: {{Param.Recipe}}",
        "parameterDefinitions": [
            _folder("Project", "The recipe's folder, with its sources", "IN", recipe.parent, folder),
            {"name": "Recipe", "type": "STRING", "description": "Its file's name", "default": recipe.name},
            _folder("Out", "Each job bakes into a folder in here", "INOUT", entries[0].out, folder),
            {"name": "Bakehouse", "type": "STRING", "description": "The command on a worker", "default": "bakehouse"},
        ],
        "steps": _steps(entries, action),
    }


def _folder(name: str, description: str, flow: str, path: Path, folder: Path) -> dict[str, Any]:
    """A default must lie at or below the template, so any other folder is left for the submitter to give."""
    path, folder = path.resolve(), folder.resolve()
    default = {"default": path.relative_to(folder).as_posix()} if path.is_relative_to(folder) else {}
    return {
        "name": name,
        "type": "PATH",
        "objectType": "DIRECTORY",
        "dataFlow": flow,
        "description": description,
    } | default


def _steps(entries: Sequence[Entry], action: dict[str, Any]) -> list[dict[str, Any]]:
    """Only steps can wait for each other, so one holds the jobs of a kind that lie equally deep in their chains."""
    needs = needs_of(entries)
    groups: dict[tuple[int, str], list[int]] = {}
    for index, depth in depths(needs).items():
        groups.setdefault((depth, entries[index].job.kind), []).append(index)
    chunks = [
        (kind, sorted(group)[start : start + MOST_TASKS])
        for (_, kind), group in sorted(groups.items())
        for start in range(0, len(group), MOST_TASKS)
    ]
    members = {f"{number} {kind}": chunk for number, (kind, chunk) in enumerate(chunks, 1)}
    step_of = {index: name for name, chunk in members.items() for index in chunk}
    steps = []
    for name, chunk in members.items():
        earlier = sorted({step_of[needed] for index in chunk for needed in needs[index]})
        names = {"name": "Job", "type": "STRING", "range": [entries[index].job.name for index in chunk]}
        steps.append(
            {"name": name}
            | ({"dependencies": [{"dependsOn": each} for each in earlier]} if earlier else {})
            | {"parameterSpace": {"taskParameterDefinitions": [names]}, "script": {"actions": {"onRun": action}}}
        )
    return steps
