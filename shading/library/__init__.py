"""Shader functions that more than one baker, or a user's own material, can build on."""
