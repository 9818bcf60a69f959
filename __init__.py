"""Bakehouse bakes the offline assets that real-time shaders depend on. Scripts use `bakehouse.api`.

Nothing is imported here: `--help` must not load Blender, and pytest imports this file outside its package.
"""


def register() -> None:
    from . import addon, operators, ui

    for layer in (addon, operators, ui):
        layer.register()


def unregister() -> None:
    from . import addon, operators, ui

    for layer in (ui, operators, addon):
        layer.unregister()
