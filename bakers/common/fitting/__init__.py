"""Fits low meshes to a source, unwraps and packs them, and bakes their maps."""
