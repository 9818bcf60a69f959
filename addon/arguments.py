"""The command's words and its help, derived from the bakers' declarations."""

import argparse
import re
import tomllib
from pathlib import Path
from typing import Any, NoReturn

from ..bakers import BAKERS
from ..bakers.declaration import Baker, Input, Takes
from ..core.errors import InputError
from ..core.settings import Setting, describe, unknown
from ..core.targets import Target
from ..pipeline.job import LEDGER_HELP, Common

MOST_WORKERS = 256
VERBS = {
    "bake": "Run the jobs of recipes and .blend files, where something has changed.",
    "check": "Hold bakes against their sources, their jobs and their budgets.",
    "openjd": "Write a recipe as an Open Job Description template, for a render farm.",
    "script": "Write the script that brings a target's bakes into its engine: three.js, Unity or Unreal.",
    "preview": "Render the bakes in a folder beside their sources, and save a .blend of each.",
}
SOURCES = {
    Takes.MAPS: "images (PNG, JPEG, TIFF, TGA, EXR, HDR), a folder of them, another bake as DIR/NAME[:ROLE], or a "
    "model with --material",
    Takes.MODEL: "a .blend, .glb, .gltf, .fbx, .obj or USD file, or another bake of a whole mesh as DIR/NAME",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def parse(words: list[str]) -> argparse.Namespace:
    """`verb` is one of VERBS or a kind. A kind's `settings` and `inputs` hold only those that were given."""
    if words and not words[0].startswith("-") and words[0] not in (*VERBS, *BAKERS):
        raise unknown("kind or command", words[0], (*VERBS, *BAKERS))
    parser = _Parser(prog="bakehouse", description="Bake the offline assets that real-time shaders depend on.")
    parser.add_argument("--version", action="version", version=f"bakehouse {version()}")
    verbs = parser.add_subparsers(dest="verb", required=True, metavar="KIND or COMMAND")
    summaries = {kind: baker.summary for kind, baker in BAKERS.items()} | VERBS
    verb = words[0] if words else ""
    for name in [verb] if verb in summaries else summaries:  # Declaring the flags of all would slow every command.
        own = verbs.add_parser(name, help=summaries[name], description=summaries[name], allow_abbrev=False)
        if name == verb:
            _add_flags(own, verb)
    parser.set_defaults(jobs=0, scheduler="", time_limit=0.0, write_ids=False)
    parsed = parser.parse_args(words)
    parsed.settings, parsed.inputs = (
        {key.removeprefix(prefix): value for key, value in vars(parsed).items() if key.startswith(prefix)}
        for prefix in ("setting:", "input:")
    )
    return parsed


def _add_flags(parser: argparse.ArgumentParser, verb: str) -> None:
    if verb in BAKERS:
        _add_kind(parser, BAKERS[verb])
    else:
        {"bake": _for_bake, "check": _for_check, "openjd": _for_openjd, "script": _for_script, "preview": _for_preview}[
            verb
        ](parser)


def _for_bake(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="A .toml recipe, or a .blend with jobs")
    _add_only(parser)
    _add_batch(parser)
    parser.add_argument("--force", action="store_true", help="Bake jobs that are up to date too")
    _add_write_ids(parser)
    _add_check(parser)


def _for_check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="DIR|FILE",
        help="A bake's folder or one that holds bakes; or a recipe or a .blend, whose jobs must all be up to date",
    )
    _add_only(parser)
    _add_batch(parser)
    parser.add_argument("--junit", type=Path, metavar="FILE", help="Write the findings as JUnit XML")
    parser.add_argument("--json", type=Path, metavar="FILE", help="Write the findings as JSON")
    parser.add_argument("--report", type=Path, metavar="DIR", help="Write a page with pictures to DIR/index.html")


def _for_openjd(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", type=Path, metavar="RECIPE", help="A .toml recipe")
    parser.add_argument("--template", type=Path, metavar="FILE", help="Where to write (default: RECIPE.openjd.json)")
    _add_out(parser)
    _add_write_ids(parser)
    _add_check(parser)


def _for_script(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", choices=[*map(str, Target)], metavar="TARGET", help="gltf, unity or unreal")
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="Where to write (default: here)")


def _for_preview(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="A bake's folder, or one that holds bakes")
    parser.add_argument(
        "--out", type=Path, default=Path("previews"), metavar="DIR", help="Where to write (default: previews)"
    )


def _add_write_ids(parser: argparse.ArgumentParser) -> None:
    text = "Let a recipe's `ids` write a ledger that lies outside the output folder"
    parser.add_argument("--write-ids", action="store_true", help=text)


def _add_only(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", action="append", default=[], metavar="NAME", help="Only this job; may be repeated")


def _add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="Each job's bake is in DIR/NAME (default: a recipe's own, else baked)"
    )


def _add_batch(parser: argparse.ArgumentParser) -> None:
    _add_out(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=_worker_count, default=0, metavar="N", help="Run N jobs at once (default: 1)")
    where.add_argument("--scheduler", default="", metavar="ADDRESS", help="Run the jobs on this Dask cluster")
    parser.add_argument(
        "--time-limit", type=_seconds, default=0.0, metavar="SECONDS", help="Stop any job that takes longer"
    )


def _add_check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="Check each bake once it is written")


def _worker_count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MOST_WORKERS):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 to {MOST_WORKERS}")
    return int(text)


def _seconds(text: str) -> float:
    if not (re.fullmatch(r"\d*\.?\d+", text) and float(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return float(text)


def _add_kind(parser: argparse.ArgumentParser, baker: Baker) -> None:
    sources = "; or ".join(text for kind, text in SOURCES.items() if kind in baker.takes)
    shown = sources[0].upper() + sources[1:] if sources else argparse.SUPPRESS
    parser.add_argument("files", nargs="*", type=Path, metavar="SOURCE", help=shown)
    _add_batch(parser)
    _add_check(parser)
    parser.add_argument("--name", default="", help="The job's name (default: STEM_KIND)")
    parser.add_argument(
        "--objects",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="Take these objects and their children",
    )
    parser.add_argument("--collection", default="", metavar="NAME", help="Take this collection")
    parser.add_argument(
        "--scene", default="", metavar="NAME", help="Take this scene of a .blend (default: its active one)"
    )
    parser.add_argument(
        "--each", choices=("file", "object"), help="Make a job for each file, or for each object with its children"
    )
    parser.set_defaults(material="", ids=None)
    for each in baker.inputs:
        _add_input(parser, each)
    if baker.ledger:
        parser.add_argument("--ids", type=Path, metavar="FILE", help=LEDGER_HELP)
    if Takes.MAPS in baker.takes:
        parser.add_argument(
            "--material", default="", metavar="NAME", help="Take the images of this material of a model"
        )
    for declared, group in ((Common, parser), (baker.settings, parser.add_argument_group("settings"))):
        for each in describe(declared):
            group.add_argument(each.flag, dest=f"setting:{each.name}", default=argparse.SUPPRESS, **_options(each))


def _add_input(parser: argparse.ArgumentParser, declared: Input) -> None:
    """Each gives a list of words. One that takes several objects can take a collection too."""
    flag, dest = "--" + declared.name.replace("_", "-"), f"input:{declared.name}"
    metavar = "DIR/NAME" if declared.bake_of else "OBJECT|FILE" if Takes.MODEL in declared.takes else "IMAGE"
    shared: dict[str, Any] = {"default": argparse.SUPPRESS}
    parser.add_argument(
        flag, dest=dest, nargs="+" if declared.many else 1, metavar=metavar, help=declared.help, **shared
    )
    if declared.many:
        text = f"Take this collection for {flag}"
        parser.add_argument(f"{flag}-collection", dest=f"{dest}:collection", metavar="NAME", help=text, **shared)


def _options(setting: Setting) -> dict[str, Any]:
    """Values are validated with the job, so that every interface gives the same message."""
    if setting.kind is bool:
        return {"action": argparse.BooleanOptionalAction, "help": f"{setting.help} (default: {setting.shown_default})"}
    return {
        "type": str if setting.choices else setting.kind,
        "nargs": "+" if setting.most_items else len(setting.slots) or None,
        "metavar": tuple(map(str.upper, setting.slots)) or setting.name.upper(),
        "help": f"{setting.help} ({setting.shown_values}; default: {setting.shown_default})",
    }


def version() -> str:
    manifest = Path(__file__).parents[1] / "blender_manifest.toml"
    return tomllib.loads(manifest.read_text("utf-8"))["version"]
