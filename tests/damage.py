"""Seeds five kinds of damage into every part of a bake's files, mends the hashes, and sees what its check says.

    assert_caught(bake, spared={"record frames: wrong unit": "a count has no unit"})

A case is called `ROLE PART: DAMAGE (WAY)`, and `spared` and `own` name cases by glob, without the way. Parts are
`texels`, `import` (the sRGB flag), `positions`, `normals`, `uvN`, `colorN`, the names in `channels`, the keys of a JSON
document, and under the role `record` the shader's values. The role `all` is all meshes at once. The bake's source
must be open, and is left as it was.
"""

import hashlib
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import chain, combinations
from unittest.mock import patch

import numpy as np
from bake_parts import parts_of
from build import mend_hashes

from bakehouse.bakers import baker_of
from bakehouse.core.errors import InputError
from bakehouse.core.findings import Finding
from bakehouse.core.texture import from_srgb, to_floats, to_srgb, to_type
from bakehouse.pipeline.check import usable_files
from bakehouse.pipeline.derived import derived_findings
from bakehouse.pipeline.record import RECORD_NAME, read_bake
from bakehouse.pipeline.sources import loaded_source
from bakehouse.scene.capture import Capture
from bakehouse.scene.scratch import scratch_data

DAMAGES = FLIPPED, SWAPPED, SRGB, UNIT, SHIFTED = (
    "flipped V",
    "swapped channels",
    "sRGB applied",
    "wrong unit",
    "shifted IDs",
)
IDS = ("id", "element", "clump", "rank", "pivot", "parent_pivot", "piece")
"""Vertex data and keys that tell which part something belongs to."""
LACKS = {
    FLIPPED: "it has no V",
    SWAPPED: "it has no channels: it is one value, or a table of steps",
    SRGB: "only images and vertex colours are ever converted",
    UNIT: "it holds counts, directions, coordinates or shares of 0-1, and no length",
    SHIFTED: "it holds no ID, and no ID indexes it",
}
FILLER = "it only fills a channel below those with data, and no shader reads it"
UNITS = {"x100": lambda values: values * 100, "/100": lambda values: values / 100}


@dataclass(frozen=True)
class Outcome:
    role: str
    part: str
    damage: str
    way: str = ""
    caught_by: str = ""
    """The first finding that failed."""
    reason: str = ""
    """Why this damage cannot touch this part."""

    @property
    def is_missed(self):
        return not (self.caught_by or self.reason)

    def __str__(self):
        return f"{self.role} {self.part}: {self.damage} ({self.way})"


def assert_caught(bake, spared=None, own=None):
    """`spared` gives the reason why a damage cannot touch a part. `own` gives further ways, as functions from a part's
    values to the damaged ones: a shift by one frame of an atlas, say, or a unit in a byte's alpha.
    """
    missed = [str(each) for each in outcomes(bake, spared, own) if each.is_missed]
    assert not missed, "The check misses:\n" + "\n".join(missed)


def outcomes(bake, spared=None, own=None, only="*", most_ways=None):
    """`only` and `most_ways` try fewer cases."""
    with _remembered_renders(), loaded_source(bake.job) as source:
        assert not (failed := _first_failure(bake.folder, source)), f"The undamaged bake fails: {failed}"
        for part in parts_of(bake):
            for damage in DAMAGES:
                case = f"{part.role} {part.name}: {damage}"
                ways = _ways(part, damage, bake) | {
                    f"own {number}": change for number, change in enumerate(_matches(own, case), 1)
                }
                reasons = [LACKS[damage]] * (not ways) + _matches(spared, case) + [FILLER] * (part.form == "filler")
                if reasons:
                    yield Outcome(part.role, part.name, damage, reason=reasons[0])
                elif fnmatchcase(case, only):
                    yield from _tried(bake, source, part, damage, ways, most_ways)


def _matches(table, case):
    return [value for pattern, value in (table or {}).items() if fnmatchcase(case, pattern)]


def _tried(bake, source, part, damage, ways, most_ways):
    """A way that changes nothing is no damage. If none does, the fixture is too plain, or a reason is due."""
    noise = 1e-3 if part.form == "normals" else 1e-7
    damaged = {way: change(part.values.copy()) for way, change in ways.items()}
    damaged = {way: each for way, each in damaged.items() if not np.allclose(each, part.values, 1e-5, noise)}
    if not damaged:
        yield Outcome(part.role, part.name, damage, "it changes nothing")
    for way, values in list(damaged.items())[:most_ways]:
        with _restored(bake, part.role):
            part.write(values)
            mend_hashes(bake.folder)
            failed = _first_failure(bake.folder, source, part.role)
        yield Outcome(part.role, part.name, damage, way, failed.name if failed else "")


def _first_failure(folder, source, role=""):
    """That bake.json and the shader's text disagree counts only for damage to that text. A baker's fault is in both."""
    bake, is_derived = read_bake(folder), role.startswith(("include", "source_color")) or role.endswith("shader")
    with scratch_data():
        try:
            stored = usable_files(bake)
            own = baker_of(bake.job.kind).load().check(stored, source) if not is_derived else ()
            findings = chain(own, derived_findings(bake, stored) if is_derived or not role else ())
            return next((each for each in findings if not each.passed), None)
        except InputError as error:
            return Finding("inputs", False, str(error))


@contextmanager
def _restored(bake, role):
    paths = [bake.folder / RECORD_NAME, *(file.path for name, file in bake.files.items() if role in (name, "all"))]
    contents = [path.read_bytes() for path in paths]
    try:
        yield
    finally:
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)


@contextmanager
def _remembered_renders():
    """Most damage leaves a check's rays as they were, and Cycles would only give the same answer again."""
    trace, known = Capture.trace, {}

    def remembered(capture, rays, samples):
        arrays = (rays.origins, rays.directions, rays.across, capture.model.points())
        key = (
            hashlib.sha1(b"".join(each.tobytes() for each in arrays)).digest(),
            np.asarray(samples).tobytes(),
            capture.seed,
            capture.channels,
        )
        if key not in known:
            known[key] = trace(capture, rays, samples), capture.seed
        passes, capture.seed = known[key]
        return passes

    with patch.object(Capture, "trace", remembered):
        yield


def _ways(part, damage, bake):
    if part.form == "texels":
        return _of_texels(part.values, bake.files[part.role].import_settings).get(damage, {})
    if part.form == "data":
        return _of_data(part).get(damage, {})
    width = part.values.shape[-1] if part.values.ndim else 1
    last_two = {"last two": _swap(width - 2, width - 1)} if width > 1 else {}
    axes = {"X, Z": _swap(0, 2), "Y, Z": _swap(1, 2)}
    uv = {FLIPPED: {"1 - v": _on([1], lambda v: 1 - v)}, SWAPPED: last_two}
    return {
        "text": {
            UNIT: {"x100": lambda values: values * 100},
            SWAPPED: {"all": lambda values: np.roll(values, 1)} if len(np.unique(part.values)) > 1 else {},
        },
        "flag": {SRGB: {"flag": np.logical_not}},
        "positions": {SWAPPED: axes, UNIT: UNITS},
        "keys": {SWAPPED: axes, UNIT: UNITS},
        "joints": {SHIFTED: {"the next one's": _on([0], next_distinct)}},
        "normals": {SWAPPED: axes},
        "uv": uv,
        "filler": uv,
        "color": {SWAPPED: _swaps(3), SRGB: _conversions(3)},
        "number": {
            SWAPPED: last_two if width < 4 else {},
            UNIT: UNITS if part.values.dtype.kind == "f" else {},
            SHIFTED: {"+1": lambda values: values + 1} if part.name in IDS else {},
        },
    }[part.form].get(damage, {})


def _of_texels(pixels, settings):
    width, top = pixels.shape[2], 1 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max
    colors = list(range(1 if width < 3 else 3))
    green = {"green": _on([1], lambda green: top - green)} if settings.get("normal_map") else {}
    is_table = settings.get("filter") == "nearest" and settings.get("wrap") != "repeat"
    return {
        FLIPPED: {"rows": np.flipud} | green,
        SWAPPED: _swaps(min(width, 3)) | ({"B, A": _swap(2, 3)} if width == 4 else {}),
        SRGB: _conversions(len(colors)),
        UNIT: {way: _on(colors, change) for way, change in UNITS.items() if pixels.dtype.kind == "f"},
        SHIFTED: {"a texel on": lambda table: np.roll(table, width)} if is_table else {},
    }


def _of_data(part):
    own, in_v = list(range(part.width)), [at for at, place in enumerate(part.places[: part.width]) if ".y" in place]
    in_uvs, is_id = part.places[0].startswith("uv"), part.name.split()[-1] in IDS
    shift = _on(own, next_distinct) if in_uvs else _on([0], lambda low: (low * 255 + 1) % 256 / 255)
    return {
        FLIPPED: {"1 - v": _on(in_v, lambda v: 1 - v)} if in_v else {},
        SWAPPED: _swaps(min(len(part.places), 3)),
        SRGB: {} if in_uvs else _conversions(part.width),
        UNIT: {way: _on(own, change) for way, change in UNITS.items() if in_uvs and part.width == 3},
        SHIFTED: {"the next one's": shift} if is_id else {},
    }


def next_distinct(rows):
    distinct, index = np.unique(rows, axis=0, return_inverse=True)
    return distinct[(index.ravel() + 1) % len(distinct)]


def _on(components, change):
    def changed(values):
        with np.errstate(all="ignore"):
            values[..., components] = change(values[..., components])
        return values

    return changed


def _swap(first, second):
    return _on([first, second], lambda pair: pair[..., ::-1])


def _swaps(width):
    return {f"{first}, {second}": _swap(first, second) for first, second in combinations(range(width), 2)}


def _conversions(width):
    def converted(curve):
        return _on(list(range(width)), lambda values: to_type(curve(to_floats(values).clip(-0.05)), values.dtype))

    return {"encoded": converted(to_srgb), "decoded": converted(from_srgb)}
