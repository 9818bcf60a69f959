"""The one script that a project needs for all its bakes. They ship inside the add-on and the package."""

from pathlib import Path

from ..core.errors import InputError
from ..core.targets import Target
from .writing import explained, write_whole

FOLDER = Path(__file__).parents[1] / "engine_scripts"
SCRIPTS = {Target.GLTF: "bakehouse.js", Target.UNITY: "BakehouseImporter.cs", Target.UNREAL: "bakehouse_import.py"}
MARK = b"Made by Bakehouse."


def copy_script(target: Target, folder: Path) -> Path:
    """Write the target's script into a folder, in place of an earlier one."""
    if target not in SCRIPTS:
        raise InputError(f"{target} needs no script: copy a bake's folder into the project, and use its scene.")
    path = folder / SCRIPTS[target]
    with explained(folder):
        if path.exists() and MARK not in path.read_bytes()[:100]:
            raise InputError(f"{path} is in the way, and Bakehouse did not write it. Move it, or choose another --out.")
    write_whole(path, (FOLDER / path.name).read_bytes())
    return path
