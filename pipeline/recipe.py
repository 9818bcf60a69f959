"""Reads a TOML recipe into the jobs of a batch. docs/batches.md has the format."""

import fnmatch
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ..bakers import BAKERS, baker_of
from ..core.errors import InputError
from ..core.settings import describe, parse_settings, setting, unknown
from .budget import Budget, budgets_of, parse_budget
from .expanding import (
    PLACEHOLDER,
    USUAL_NAME,
    Each,
    Entry,
    Plan,
    by_file,
    by_object,
    main_source,
    part_name,
    stem_of_part,
)
from .job import Common, Job, Source, folded, input_at, make_job, source_at, stem_of_source
from .patterns import is_excluded, is_pattern, matches, with_slashes
from .pool import Pool, WorkerPool
from .recipe_tables import Table, as_key, read_tables, table_of, text_in, texts_in, within

RECIPE_FORMAT = 1
USUAL_OUT = Path("baked")
PICKS = ("collection", "scene", "material", "image")
SOURCE_KEYS = ("source", "from", "objects", *PICKS)
JOB_KEYS = ("kind", "name", "each", "exclude", *SOURCE_KEYS)
TOGETHER = "together"


@dataclass(frozen=True)
class Limits:
    """What a job takes that changes none of its files."""

    time_limit: float = setting(0.0, "Stop a job after this many seconds; 0 is no limit", least=0.0, most=1e7)


def read_recipe(path: Path, out: Path | None = None, pool: Pool | None = None, time_limit: float = 0.0) -> Plan:
    """`out` and a time limit come before the recipe's own. The pool opens the files whose objects each become a job."""
    path = path.absolute()
    with within(str(path)), closing(WorkerPool(1)) as own_pool:
        top = table_of(read_tables(path), ("format", "out", "defaults", "job"))
        if type(top.get("format", RECIPE_FORMAT)) not in (int, float):
            raise InputError(f"`format` takes a number with no quotes, not {top['format']!r}.")
        if top.get("format", RECIPE_FORMAT) != RECIPE_FORMAT:
            raise InputError(f"It has format {top['format']!r}, and this Bakehouse reads {RECIPE_FORMAT}. Update it.")
        own_out = path.parent / with_slashes(text_in(top, "out")) if "out" in top else USUAL_OUT
        reader = _Reader(path.parent.resolve(), out or own_out, top.get("defaults", {}), pool or own_pool, time_limit)
        if not top.get("job") or not isinstance(top["job"], list):
            raise InputError("It holds no jobs. Start each with a line that says [[job]].")
        for number, table in enumerate(top["job"], 1):
            name = table.get("name") if isinstance(table, dict) else None
            with within(f"job {number}" + f" ({name})" * bool(name)):
                reader.add(table)
    return reader.plan


class _Reader:
    def __init__(self, folder: Path, out: Path, defaults: Any, pool: Pool, time_limit: float) -> None:
        self.folder, self.out, self.pool, self.plan = folder, out, pool, Plan()
        self.resolved_out, self.time_limit = out.resolve(), time_limit
        self.names: dict[str, str] = {}
        """Of the jobs so far, by their folded form."""
        with within("defaults"):
            self.defaults = _defaults_by_kind(defaults)

    def add(self, given: Any) -> None:
        if not isinstance(given, dict) or "kind" not in given:
            table_of(given, [*JOB_KEYS, *(key for kind in BAKERS for key in (*_values_of(kind), *_extras_of(kind)))])
            raise InputError(f'It names no kind. Add a line such as: kind = "{next(iter(BAKERS))}"')
        kind = baker_of(text_in(given, "kind")).kind
        table = _merged(self.defaults[kind], table_of(given, (*JOB_KEYS, *_values_of(kind), *_extras_of(kind))))
        values, budget, own_limit = _values(kind, table)
        time_limit = self.time_limit or own_limit
        ledger = self.folder / with_slashes(text_in(table, "ids")) if "ids" in table else None
        parts = self._parts(kind, table, time_limit)
        if ledger and len(parts) > 1:
            raise InputError(f"Its {len(parts)} jobs would share the ledger in `ids`. Leave that out.")
        for name, source in parts:
            named = (each for each in baker_of(kind).inputs if as_key(each.name) in table)
            inputs = {each.name: self._input(table, as_key(each.name), source, each.bake_of) for each in named}
            job = make_job(kind, name, main_source(kind, source, inputs), values, inputs, ledger, budget)
            if job.ledger and not job.ledger.is_relative_to(self.resolved_out):
                job = replace(job, may_write_ledger=False)
            self._require_new(job)
            self.plan.entries.append(Entry(job, self.out, time_limit))

    def _parts(self, kind: str, table: Table, time_limit: float) -> list[tuple[str, Source]]:
        """Each job's name, which is empty for the usual one, and its source."""
        name, each = text_in(table, "name"), text_in(table, "each")
        if each not in ("", *Each, TOGETHER):
            raise unknown("choice for `each` called", each, (*map(str, Each), TOGETHER))
        source, has_pattern = self._source(table)
        if "from" in table:  # Their folders may not be there yet, so their names cannot be told from the disk.
            if each not in ("", Each.FILE):
                raise InputError("A bake is one source, so `each` cannot go with `from`. Leave it out.")
            parts = [(part.files[0].name, part) for part in by_file(source)]
        elif each == TOGETHER or not (each or has_pattern):
            if not PLACEHOLDER.search(name):
                return [(name, source)]
            return [
                (part_name(name, kind, next(iter(source.files), self.folder / kind), stem_of_source(source)), source)
            ]
        elif not source.files:
            raise InputError("`each` needs a source. Name one, or leave `each` out.")
        else:
            way = Each(each or Each.FILE)
            sources = (
                by_object(by_file(source), self.pool, self.plan, time_limit) if way == Each.OBJECT else by_file(source)
            )
            parts = [(stem_of_part(part, way), part) for part in sources]
        if name and len(parts) > 1 and not PLACEHOLDER.search(name):
            raise InputError(f'Its {len(parts)} jobs would share one name. Write it as: name = "{{stem}}_{name}"')
        return [(part_name(name or USUAL_NAME, kind, part.files[0], stem), part) for stem, part in parts]

    def _source(self, table: Table) -> tuple[Source, bool]:
        """Also tells whether a pattern found it."""
        picked: Table = {key: text_in(table, key) for key in PICKS}
        picked["objects"] = tuple(sorted(set(texts_in(table, "objects"))))
        if "from" in table:
            if "source" in table:
                raise InputError("It has both `source` and `from`. Keep one.")
            return self._baked(text_in(table, "from"), texts_in(table, "exclude"), picked), False
        paths, has_pattern = [], False
        for text in map(with_slashes, texts_in(table, "source")):
            found = [self.folder / text]
            if is_pattern(text, self.folder):
                found, has_pattern = matches(text, self.folder, self.resolved_out), True
            if not found:
                raise InputError(f"{text!r} matches no model or image in {self.folder}. For folders, end it in /.")
            paths += found
        excluded = list(map(with_slashes, texts_in(table, "exclude")))
        kept = [path for path in dict.fromkeys(paths) if not (excluded and is_excluded(path, excluded, self.folder))]
        if paths and not kept:
            raise InputError("`exclude` leaves none of its sources.")
        return source_at(kept, **picked), has_pattern

    def _baked(self, text: str, excluded: list[str], picked: Table) -> Source:
        """NAME or NAME:ROLE, where the name may be a pattern."""
        is_whole = ":" not in text or self.names.get(folded(text)) == text
        wanted, role = (text, "") if is_whole else text.rsplit(":", 1)
        names = [wanted] if self.names.get(folded(wanted)) == wanted else _matching(self.names.values(), wanted)
        if not names:
            raise unknown("job above this one called", wanted, self.names.values())
        left_out = {name for pattern in excluded for name in _matching(names, pattern)}
        if not (kept := [name for name in names if name not in left_out]):
            raise InputError("`exclude` leaves none of its sources.")
        return Source(tuple((self.resolved_out / name).resolve() for name in kept), role=role, **picked)

    def _input(self, table: Table, key: str, holder: Source, bake_of: str) -> Source:
        """Objects' names or a file, or a table that picks as a job does."""
        with within(key):
            if not isinstance(table[key], dict):
                texts = texts_in(table, key)
                if bake_of and len(texts) == 1:
                    is_job = self.names.get(folded(texts[0])) == texts[0]
                    return source_at([self.resolved_out / texts[0] if is_job else self.folder / with_slashes(texts[0])])
                source = input_at(texts, holder, self.folder)
            else:
                source, _ = self._source(table_of(table[key], SOURCE_KEYS))
                if not source.files:
                    source = replace(source, files=holder.files, scene=source.scene or holder.scene)
                elif len(source.files) > 1 and not source.is_picked:
                    raise InputError(f"It names {len(source.files)} sources, and an input takes one.")
            if not source.files or (source.files == holder.files and not source.is_picked):
                raise InputError("Name a file, or objects of the job's `source`.")
            return source

    def _require_new(self, job: Job) -> None:
        if folded(job.name) in self.names:
            raise InputError(
                f"{job.name!r} would share a folder with the earlier job {self.names[folded(job.name)]!r}. "
                'Tell them apart, as with: name = "{folder}_{stem}_{kind}"'
            )
        self.names[folded(job.name)] = job.name


def _defaults_by_kind(given: Any) -> dict[str, Table]:
    """A key outside the kinds' own tables applies to each kind that has it."""
    everything = {key for kind in BAKERS for key in _values_of(kind)}
    shared = table_of(given, (*everything, *map(as_key, BAKERS)))
    table_of(shared.get("budget", {}), [each.name for each in describe(Budget)])
    defaults = {}
    for kind in BAKERS:
        taken = {key: value for key, value in shared.items() if key in _values_of(kind) and key != "budget"}
        budget = {key: value for key, value in shared.get("budget", {}).items() if as_key(key) in budgets_of(kind)}
        with within(kind):
            defaults[kind] = _merged(
                taken | {"budget": budget}, table_of(shared.get(as_key(kind), {}), _values_of(kind))
            )
    return defaults


def _values(kind: str, table: Table) -> tuple[Table, Budget, float]:
    """The settings as `make_job` takes them, the budget and the time limit."""
    limits = parse_settings(Limits, {key: table[key] for key in table.keys() & {"time_limit"}})
    values = {key: table[key] for key in table.keys() & _values_of(kind) - {"budget", "time_limit"}}
    return values, parse_budget(kind, table["budget"]), limits.time_limit


def _merged(defaults: Table, table: Table) -> Table:
    budgets = [table_of(each.get("budget", {}), [key.name for key in describe(Budget)]) for each in (defaults, table)]
    return defaults | table | {"budget": budgets[0] | budgets[1]}


@cache
def _values_of(kind: str) -> frozenset[str]:
    """The keys that can have a default."""
    declared = (baker_of(kind).settings, Common, Limits)
    return frozenset({"budget", *(each.name for settings in declared for each in describe(settings))})


def _extras_of(kind: str) -> list[str]:
    baker = baker_of(kind)
    return [*(as_key(each.name) for each in baker.inputs), *(["ids"] if baker.ledger else [])]


def _matching(names: Iterable[str], pattern: str) -> list[str]:
    return [name for name in names if fnmatch.fnmatchcase(name, pattern)]
