"""Lets Blender's importers and exporters work on a scratch scene, while the user's stays as it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import bpy


@contextmanager
def as_active(scene: bpy.types.Scene) -> Iterator[None]:
    """Make a scratch scene the active one.

    Importers and exporters insist on turning a window to it, which would cost the user their unkeyed poses. So they
    are handed a window that is none, and no active object, which keeps them from leaving Edit Mode.
    """
    real: Any = bpy.context

    class Context:
        window, active_object, object, mode = SimpleNamespace(), None, None, "OBJECT"

        def __getattr__(self, name: str) -> Any:
            return getattr(real, name)

    window = real.window or bpy.data.window_managers[0].windows[0]  # It sets the cursor of a real one too.
    with (
        real.temp_override(window=window),
        real.temp_override(scene=scene, view_layer=scene.view_layers[0], collection=scene.collection),
    ):
        bpy.context = Context()  # pyright: ignore[reportAttributeAccessIssue]
        try:
            yield
        finally:
            bpy.context = real
