"""The script that a background Blender starts with: `... -- PACKAGE FOLDER`.

It loads this copy of Bakehouse under the name that it has in the caller, without touching sys.path.
"""

import importlib
import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    package, folder = sys.argv[-2:]
    spec = importlib.util.spec_from_file_location(package, Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules[package] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[package])
    importlib.import_module(f"{package}.pipeline.worker").serve(Path(folder))
