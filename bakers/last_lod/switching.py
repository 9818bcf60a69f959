"""From where a level may be drawn."""

import math

ROWS, FIELD_OF_VIEW = 1080, math.radians(60)
SCREEN_HEIGHT = 2 * math.tan(FIELD_OF_VIEW / 2)
"""At a distance of 1."""


def switch_distance(error: float, pixels: float, diagonal: float) -> float:
    """Where an error covers this many pixels, but no nearer than where the model fills the screen's height."""
    return max(error * ROWS / pixels, diagonal) / SCREEN_HEIGHT


def screen_size(distance: float, diagonal: float) -> float:
    """The share of the screen's height that the model's bounding sphere fills."""
    return diagonal / max(distance * SCREEN_HEIGHT, diagonal)
