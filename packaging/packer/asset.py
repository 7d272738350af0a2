"""The bare binary, under the name that it has in a GitHub release."""

import shutil
from pathlib import Path

from .binary import Binary


def pack(binary: Binary, stage: Path, out: Path) -> None:
    platform = binary.platform
    shutil.move(binary.copy_to(stage), out / f"citecheck-{platform.name}{platform.suffix}")
