"""Paths and patterns as a recipe spells them. Each means the same on Windows, macOS and Linux."""

import fnmatch
import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path

from ..core.errors import InputError
from .job import RECORD_NAME, is_file_name
from .record import relative_path

WILDCARD = re.compile(r"[*?\[]")
ANY_DEPTH_AGAIN = re.compile(r"(?<![^/])\*\*/+(?=\*\*(?:/|$))")
"""`**/**/` finds what `**/` does, but searches each folder many times."""
LETTER_OR_SET = re.compile(r"\[!?\]?[^\]]*\]|[^\W\d_]")


def with_slashes(text: str) -> str:
    if re.search(r"[\x00-\x1f]", text):
        raise InputError(
            f"The path {text!r} holds a control character, since a backslash in double quotes starts an escape. "
            "Use / or single quotes."
        )
    return text.replace("\\", "/")


def is_pattern(text: str, folder: Path) -> bool:
    """A file may have brackets in its name."""
    return bool(WILDCARD.search(text)) and not os.path.lexists(folder / text)


def matches(pattern: str, folder: Path, out: Path) -> list[Path]:
    """The models and images that it matches, whatever their case; if it ends in a slash, the folders.

    Hidden files and bakes are left out, so that a recipe cannot feed on its own output.
    """
    # The folders of an absolute path may not be ours to list.
    fixed = pattern[: WILDCARD.split(pattern)[0].rfind("/") + 1] if Path(pattern).anchor else ""
    blind = fixed + LETTER_OR_SET.sub(_any_case, ANY_DEPTH_AGAIN.sub("", pattern[len(fixed) :]))
    names = glob.glob(blind, root_dir=folder, recursive=True)  # noqa: PTH207 - Path's takes hidden files.
    found = [Path(os.path.normpath(folder / name)) for name in names]
    wants_folders = pattern.endswith("/")
    homes = {path: path if wants_folders else path.parent for path in found if wants_folders or is_file_name(path.name)}
    bakes = {home for home in set(homes.values()) if home == out != folder or (home / RECORD_NAME).is_file()}
    return sorted((path for path, home in homes.items() if home not in bakes), key=Path.as_posix)


def is_excluded(path: Path, patterns: Iterable[str], folder: Path) -> bool:
    """A pattern is held against the file's name, and against its path from the recipe, where * crosses folders."""
    below = relative_path(path, folder)
    return any(
        fnmatch.fnmatchcase(spelling.casefold(), pattern.casefold().removeprefix("./") + "*" * pattern.endswith("/"))
        for pattern in patterns
        for spelling in (path.name, below, below + "/", path.as_posix())
    )


def _any_case(match: re.Match[str]) -> str:
    text = match[0]
    return text if len(text) > 1 else f"[{text.lower()}{text.upper()}]"
