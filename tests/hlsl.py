"""Compiles HLSL with glslang."""

import shutil
import subprocess

import pytest

needs_glslang = pytest.mark.skipif(not shutil.which("glslangValidator"), reason="glslang is not installed")


def compile_hlsl(source, folder):
    (folder / "main.hlsl").write_text(source + "float4 main() : SV_Target { return 0; }")
    subprocess.run(["glslangValidator", "-D", "-V", "-S", "frag", "-e", "main", "main.hlsl"], cwd=folder, check=True)
