"""The VS Code extension, with the binary inside."""

from pathlib import Path

from .binary import Binary
from .process import run
from .repository import VERSION, copy_project


def pack(binary: Binary, stage: Path, out: Path) -> None:
    extension = copy_project("vscode", stage / "extension")
    binary.copy_to(extension / "bin")
    platform = binary.platform.name
    file = out / f"citecheck-{platform}-{VERSION}.vsix"
    run("npm", "install", "--include=dev", folder=extension)
    run("npm", "pkg", "set", f"version={VERSION}", folder=extension)
    run("npm", "run", "package", "--", "--out", file, "--target", platform, folder=extension)
