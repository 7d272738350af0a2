"""The Python wheel, which maturin audits, tags and writes.

maturin always asks cargo to build, and has no option to take a binary. So it is given a cargo that
answers with the finished one: nothing is compiled, and all packages hold the same bytes.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from .binary import Binary
from .process import output_of
from .repository import PACKAGING, ROOT

PROJECT = PACKAGING / "wheel"
PREBUILT_CARGO = PROJECT / ("prebuilt-cargo.cmd" if os.name == "nt" else "prebuilt-cargo")


def pack(binary: Binary, stage: Path, out: Path) -> None:
    message = stage / "message.json"
    # maturin moves the file that it is told of, so it gets a copy.
    message.write_text(artifact_message(binary.copy_to(stage)), "utf-8")
    environment = {
        **os.environ,
        "CARGO": str(PREBUILT_CARGO),
        "CARGO_TARGET_DIR": str(stage / "target"),
        "PREBUILT_MESSAGE": str(message),
        "MATURIN_PEP517_ARGS": maturin_arguments(binary),
    }
    # pip fetches maturin for this one build.
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps"]
    subprocess.run([*pip, "--wheel-dir", out, PROJECT], env=environment, check=True)


def maturin_arguments(binary: Binary) -> str:
    if binary.target is None:
        return "--compatibility pypi"
    # A musl build is static, so one wheel serves the distributions with either C library.
    tags = "manylinux2014 musllinux_1_1" if binary.target.endswith("-musl") else "pypi"
    return f"--target {binary.target} --compatibility {tags}"


def artifact_message(executable: Path) -> str:
    """The line that `cargo --message-format json` prints for a binary that is up to date."""
    message = {
        "reason": "compiler-artifact",
        "package_id": output_of("cargo", "pkgid", folder=ROOT),
        "target": {
            "name": "citecheck",
            "kind": ["bin"],
            "crate_types": ["bin"],
            "src_path": str(ROOT / "src" / "main.rs"),
        },
        "profile": {
            "opt_level": "3",
            "debug_assertions": False,
            "overflow_checks": False,
            "test": False,
        },
        "features": [],
        "filenames": [str(executable)],
        "executable": str(executable),
        "fresh": True,
    }
    return json.dumps(message) + "\n"
