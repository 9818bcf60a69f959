"""Checks a bake on disk: its files, its job, its source, the baker's own measures, and its budget."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np

from ..bakers import baker_of
from ..bakers.stored import Stored
from ..core.errors import InputError
from ..core.findings import Finding, Report
from . import ledger
from .blender import require_blender
from .derived import derived_findings
from .guards import guarded
from .job import Job
from .job_files import has_same_bytes
from .record import Bake
from .sources import digest_of, loaded_source
from .spending import budget_findings
from .storage import read_files

Viewer = Callable[[Stored, Any], object]
"""Is shown the files and the source while those are loaded. The source is None if it could not be."""


def check_bake(
    bake: Bake,
    open_source: Callable[[], object] = lambda: None,
    declared: Job | None = None,
    viewer: Viewer | None = None,
) -> Report:
    """By default the source is taken to be open already. `declared` is the job as a recipe or a .blend has it now."""
    altered = [file for file in bake.files.values() if not file.is_intact]
    damage = ", ".join(f"{file.path.name} is {'altered' if file.is_there else 'missing'}" for file in altered)
    findings = [Finding("files", not altered, damage or f"all {len(bake.files)} are as they were written")]
    if declared:
        change = bake.difference(declared)
        findings.append(
            Finding(
                "job", not change, f"{change}, so it is stale. Bake again" if change else "it is the one that was baked"
            )
        )
    if not all(file.is_there for file in bake.files.values()):
        return Report(bake.folder, tuple(findings))
    stored = source = None
    with ExitStack() as held:
        try:
            if bake.job.needs_blender:
                require_blender()
            with guarded(bake.job, bake):
                stored = usable_files(bake)
                open_source()
                source = held.enter_context(loaded_source(bake.job))
                _add_measures(findings, bake, stored, source, declared)
        except InputError as error:
            findings.append(Finding("inputs", False, str(error)))
        if stored:
            findings += list(budget_findings(bake.job.kind, (declared or bake.job).budget, stored, findings))
        if stored and viewer:
            viewer(stored, source)
    return Report(bake.folder, tuple(findings))


def usable_files(bake: Bake) -> Stored:
    stored = read_files(bake)
    arrays = {role: each.pixels for role, each in stored.baked.textures.items()}
    for role, values in (arrays | {role: each.positions for role, each in stored.baked.meshes.items()}).items():
        if values.dtype.kind == "f" and not np.isfinite(values).all():
            raise InputError(f"{stored.paths[role]} has values that are not numbers. Bake again.")
    return stored


def _add_measures(findings: list[Finding], bake: Bake, stored: Stored, source: Any, declared: Job | None) -> None:
    """One by one, so that those before an error are kept."""
    # Another Blender may import the same bytes a little differently, and `bake` would not take that for a change.
    is_current = digest_of(bake.job, source, bake.files) == bake.digest or has_same_bytes(bake)
    if bake.job.sources():
        change = "is as it was baked" if is_current else "has changed, so the bake is stale. Bake again"
        findings.append(Finding("source", is_current, f"{bake.job.label} {change}"))
    if not is_current:
        return
    if declared and declared.ledger:
        is_kept = ledger.is_kept(declared, stored.baked.documents.get(baker_of(bake.job.kind).ledger))
        change = "has the bake's IDs" if is_kept else "is missing or has other IDs, so the bake is stale. Bake again"
        findings.append(Finding("ledger", is_kept, f"{declared.ledger.name} {change}"))
    findings.extend(baker_of(bake.job.kind).load().check(stored, source))
    if all(each.passed for each in findings):  # The values are right, so the other files have something to agree with.
        findings.extend(derived_findings(bake, stored))
