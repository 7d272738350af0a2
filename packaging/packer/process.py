"""Starts the build tools."""

import shutil
import subprocess
import sys
from pathlib import Path


def locate(program: str) -> str:
    """Finds a program on PATH. By itself, Windows would miss a script such as `npm.cmd`."""
    return shutil.which(program) or sys.exit(f"pack: {program} is needed, and is not on PATH")


def run(program: str, *arguments: str | Path, folder: Path) -> None:
    subprocess.run([locate(program), *arguments], cwd=folder, check=True)


def output_of(program: str, *arguments: str, folder: Path) -> str:
    output = subprocess.check_output([locate(program), *arguments], cwd=folder, encoding="utf-8")
    return output.strip()
