"""What a kind that is lit by its source asks for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lit:
    scenarios: tuple[str, ...] = ()
    """Names of view layers, or of collections. With none, the scene is lit as it renders."""
    surroundings: bool = False
    """All that renders casts shadows and bounces light, picked or not."""
    volumes: bool = False
    """It reads the scene's Light Probe Volumes."""
    camera: bool = False
    """It reads where the scene's camera is."""
