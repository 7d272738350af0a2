"""The compiled program that goes into every package."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from .platforms import Platform
from .process import run
from .repository import ROOT


@dataclass(frozen=True)
class Binary:
    path: Path
    platform: Platform
    # None stands for cargo's default target.
    target: str | None

    def copy_to(self, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        copy = shutil.copyfile(self.path, folder / self.platform.executable)
        copy.chmod(0o755)
        return copy


def release_binary(platform: Platform, target: str | None) -> Path:
    """Finds cargo's release build. It takes minutes, so one that is there is never made again."""
    builds = Path(os.environ.get("CARGO_TARGET_DIR") or ROOT / "target").resolve()
    path = builds / (target or "") / "release" / platform.executable
    if not path.exists():
        options = ["--target", target] if target else []
        run(
            "cargo", "build", "--release", "--locked", "--target-dir", builds, *options, folder=ROOT
        )
    return path
