"""Random numbers that are the same on every GPU: all their arithmetic is on whole numbers that floats hold."""

from .functions import shader
from .language import Float, Vec2, floor, modulo

PRIME = 2027
"""Its square is below 2 ** 22. It is 2 more than a multiple of 3, so cubing its residues permutes them."""


@shader
def hash_step(state: Float, value: Float) -> Float:
    """Stir a whole number into a state from 0 to 2026."""
    total = modulo(state + modulo(value, PRIME), PRIME)
    return modulo(modulo(total * total, PRIME) * total + 613, PRIME)


@shader
def cell_hash(cell: Vec2, seed: Float) -> Float:
    """A number between 0 and 1 for a cell's whole coordinates, and a whole seed below 2027."""
    block = floor((cell + 0.5) / PRIME)
    state = hash_step(hash_step(hash_step(seed, cell.x), cell.y), block.x + 7 * block.y)
    return (hash_step(state, cell.x + cell.y) + 0.5) / PRIME
