"""A small source for every kind, the awkward ways in which users bring it, and how two bakes are compared."""
