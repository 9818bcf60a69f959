"""What `python -m benchmarks` bakes. Each kind has a module of its name, with these functions:

build(size, folder) -> Work           makes the input, in the open file or in the folder
peers(folder) -> list[Rivalry]        if the kind has a peer or a baseline that runs here
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any


class Size(Enum):
    SMALL = "small"
    USUAL = "usual"
    """What a game has many of, at the default settings."""
    LARGE = "large"
    """Ten times the usual input, or for a generator ten times the output."""

    def pick(self, small: Any, usual: Any, large: Any) -> Any:
        return {Size.SMALL: small, Size.USUAL: usual, Size.LARGE: large}[self]


@dataclass(frozen=True)
class Work:
    """One job. Its source is `files`, or else `objects`, or else all of the open file, which may be empty."""

    what: str
    """For the table, with the number that grows: "A tree of 20,000 triangles"."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    objects: Sequence[str] = ()
    files: Sequence[Path] = ()
    inputs: Mapping[str, Sequence[str] | Path] = field(default_factory=dict)
    """Further inputs: the names of objects, or a path."""


@dataclass(frozen=True)
class Rivalry:
    """One figure of ours beside a peer's, both measured just now. Less is better."""

    measure: str
    """With its unit: "Seconds for 512 probes"."""
    peer: str
    ours: float
    theirs: float
