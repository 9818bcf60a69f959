"""How fast waves run, by linear theory. Wavenumbers are radians a metre, frequencies radians a second."""

import numpy as np

from ....core.arrays import Array

GRAVITY = 9.81


def frequency_of(wavenumbers: Array, depth: float) -> Array:
    return np.sqrt(GRAVITY * wavenumbers * np.tanh(wavenumbers * depth))


def group_speed(wavenumbers: Array, depth: float) -> Array:
    """The change of frequency with wavenumber."""
    tanh = np.tanh(wavenumbers * depth)
    return GRAVITY * (tanh + wavenumbers * depth * (1 - tanh**2)) / (2 * frequency_of(wavenumbers, depth))


def wavenumber_of(frequency: float, depth: float) -> float:
    """Newton's method, from Eckart's approximation."""
    deep = frequency**2 / GRAVITY
    wavenumber = np.array(deep / np.sqrt(np.tanh(deep * depth)))
    for _ in range(4):
        wavenumber -= (frequency_of(wavenumber, depth) - frequency) / group_speed(wavenumber, depth)
    return float(wavenumber)
