"""The checkout that is being packed."""

import shutil
import tomllib
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent.parent
ROOT = PACKAGING.parent
LICENSE = ROOT / "LICENSE"
VERSION: str = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["package"]["version"]


def copy_project(name: str, destination: Path) -> Path:
    """Copies a folder of `packaging`, so that packing leaves the checkout as it was."""
    shutil.copytree(PACKAGING / name, destination, ignore=shutil.ignore_patterns("node_modules"))
    shutil.copy(LICENSE, destination)
    return destination
