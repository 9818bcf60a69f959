"""The add-on's stored data and its command line. The command imports this package, so it loads nothing itself."""

from typing import Any

_commands: list[Any] = []


def register() -> None:
    import bpy

    from . import properties
    from .cli import main

    properties.register()
    _commands.append(bpy.utils.register_cli_command("bakehouse", lambda words: main(words, inside_blender=True)))


def unregister() -> None:
    import bpy

    from . import properties

    bpy.utils.unregister_cli_command(_commands.pop())
    properties.unregister()
