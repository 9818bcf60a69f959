"""The command's words and its help, derived from the bakers' declarations."""

import argparse
import tomllib
from pathlib import Path
from typing import Any, NoReturn

from ..bakers import BAKERS
from ..bakers.declaration import Baker, Takes
from ..core.errors import InputError
from ..core.settings import Setting, describe, unknown
from ..pipeline.job import LEDGER_HELP, Common

VERBS = {
    "bake": "Run the jobs that are saved in .blend files.",
    "check": "Hold the bakes in a folder against their sources.",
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
    parser.add_argument("--version", action="version", version=f"bakehouse {_version()}")
    verbs = parser.add_subparsers(dest="verb", required=True, metavar="KIND or COMMAND")
    summaries = {kind: baker.summary for kind, baker in BAKERS.items()} | VERBS
    parsers = {
        name: verbs.add_parser(name, help=text, description=text, allow_abbrev=False)
        for name, text in summaries.items()
    }
    for kind, baker in BAKERS.items():
        _add_kind(parsers[kind], baker)
    _add_output(parsers["bake"])
    parsers["bake"].add_argument("files", nargs="*", type=Path, metavar="FILE")
    parsers["bake"].add_argument(
        "--only", action="append", default=[], metavar="NAME", help="Run only this job; may be repeated"
    )
    parsers["bake"].add_argument("--force", action="store_true", help="Bake jobs that are up to date too")
    for verb in ("check", "preview"):
        parsers[verb].add_argument("folder", type=Path, metavar="DIR", help="A bake's folder, or one that holds bakes")
    parsers["preview"].add_argument(
        "--out", type=Path, default=Path("previews"), metavar="DIR", help="Where to write (default: previews)"
    )
    parsed = parser.parse_args(words)
    parsed.settings, parsed.inputs = (
        {key.removeprefix(prefix): value for key, value in vars(parsed).items() if key.startswith(prefix)}
        for prefix in ("setting:", "input:")
    )
    return parsed


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("baked"), metavar="DIR", help="Each job writes into DIR/NAME (default: baked)"
    )
    parser.add_argument("--check", action="store_true", help="Check each bake once it is written")


def _add_kind(parser: argparse.ArgumentParser, baker: Baker) -> None:
    sources = "; or ".join(text for kind, text in SOURCES.items() if kind in baker.takes)
    parser.add_argument("files", nargs="*", type=Path, metavar="SOURCE", help=sources[0].upper() + sources[1:])
    _add_output(parser)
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
        metavar = "OBJECT|FILE" if each.takes == Takes.MODEL else "IMAGE"
        parser.add_argument(
            f"--{each.name}", dest=f"input:{each.name}", default=argparse.SUPPRESS, metavar=metavar, help=each.help
        )
    if baker.ledger:
        parser.add_argument("--ids", type=Path, metavar="FILE", help=LEDGER_HELP)
    if Takes.MAPS in baker.takes:
        parser.add_argument(
            "--material", default="", metavar="NAME", help="Take the images of this material of a model"
        )
    for declared, group in ((Common, parser), (baker.settings, parser.add_argument_group("settings"))):
        for each in describe(declared):
            group.add_argument(each.flag, dest=f"setting:{each.name}", default=argparse.SUPPRESS, **_options(each))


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


def _version() -> str:
    manifest = Path(__file__).parents[1] / "blender_manifest.toml"
    return tomllib.loads(manifest.read_text("utf-8"))["version"]
