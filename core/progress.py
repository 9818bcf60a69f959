"""How long work tells its caller where it is."""

from collections.abc import Callable
from dataclasses import dataclass

Listener = Callable[[float, str], None]
"""Takes the finished share of the whole job, and what is being done."""


@dataclass(frozen=True)
class Progress:
    """A slice of a job. Callees report 0-1 of their own slice, and need not know the whole."""

    listener: Listener | None = None
    start: float = 0.0
    end: float = 1.0
    label: str = ""

    def report(self, share: float) -> None:
        if self.listener:
            self.listener(self._overall(share), self.label)

    def step(self, start: float, end: float, label: str = "") -> "Progress":
        """Begin the part of this slice between two shares."""
        part = Progress(self.listener, self._overall(start), self._overall(end), label or self.label)
        part.report(0.0)
        return part

    def _overall(self, share: float) -> float:
        return self.start + share * (self.end - self.start)
