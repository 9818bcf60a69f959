"""What the sidebar is doing, and how its last bakes ended. None of this is saved."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Running:
    name: str
    share: float = 0.0
    label: str = "Starting"
    is_cancelled: bool = False


@dataclass
class Activity:
    running: Running | None = None
    outcomes: dict[Path, tuple[bool, str]] = field(default_factory=dict)
    """By the bake's folder: whether it was baked, and what to tell the user."""


ACTIVITY = Activity()
