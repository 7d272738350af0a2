"""Finds the wheel's own binary, so that the environment need not be on PATH."""

import os
from importlib import metadata
from pathlib import Path

from ._error import CitecheckError

EXECUTABLE = "citecheck.exe" if os.name == "nt" else "citecheck"


def binary_path() -> Path:
    installed = metadata.files("copilot-citecheck") or []
    places = [Path(file.locate()) for file in installed if file.name == EXECUTABLE]
    # `pip install --target` moves the binary after it has listed the files.
    places.append(Path(__file__).parent.parent / "bin" / EXECUTABLE)
    for place in places:
        if place.is_file():
            return place
    raise CitecheckError("The citecheck binary is missing. Install copilot-citecheck again.")
