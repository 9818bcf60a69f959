"""A last LOD's runtime shader."""

from ...shading.library.textured import textured
from ...shading.material import Material

MATERIAL = Material(None, textured)
