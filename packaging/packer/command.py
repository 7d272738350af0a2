"""The command line of `pack`."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import asset, npm, vsix, wheel
from .binary import Binary, release_binary
from .platforms import platform_of, this_platform

# Each is given the binary, an empty folder to work in, and the folder for its results.
PACKERS: dict[str, Callable[[Binary, Path, Path], None]] = {
    "npm": npm.pack,
    "wheel": wheel.pack,
    "vsix": vsix.pack,
    "asset": asset.pack,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Packs the release binary of citecheck, and builds it only if it is missing."
    )
    parser.add_argument("kind", choices=PACKERS, help="what to make")
    parser.add_argument("out", type=Path, help="the folder to write it to")
    parser.add_argument("--target", help="the Rust target that the binary was built for")
    parser.add_argument("--binary", type=Path, help="a binary to pack in place of cargo's")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    out: Path = arguments.out.resolve()
    target: str | None = arguments.target
    try:
        platform = platform_of(target) if target else this_platform()
        binary = Binary(arguments.binary or release_binary(platform, target), platform, target)
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as stage:
            PACKERS[arguments.kind](binary, Path(stage), out)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"pack: {error}")
