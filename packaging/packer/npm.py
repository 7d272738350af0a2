"""The npm package `citecheck`, and the package that holds its binary for one platform."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from .binary import Binary
from .platforms import PLATFORMS, Platform
from .process import run
from .repository import LICENSE, VERSION, copy_project


def pack(binary: Binary, stage: Path, out: Path) -> None:
    for package in main_package(stage / "main"), platform_package(binary, stage / "platform"):
        run("npm", "pack", "--loglevel=warn", "--pack-destination", out, folder=package)


def main_package(folder: Path) -> Path:
    copy_project("npm", folder)
    run("npm", "ci", "--include=dev", "--ignore-scripts", folder=folder)
    run("npm", "run", "build", folder=folder)
    manifest = json.loads((folder / "package.json").read_text("utf-8"))
    # The source is private, so that only what was packed here can be published.
    del manifest["private"], manifest["scripts"], manifest["devDependencies"]
    binaries = {package_name(platform): VERSION for platform in PLATFORMS}
    write_manifest(folder, {**manifest, "version": VERSION, "optionalDependencies": binaries})
    return folder


def platform_package(binary: Binary, folder: Path) -> Path:
    binary.copy_to(folder / "bin")
    shutil.copy(LICENSE, folder)
    manifest = {
        "name": package_name(binary.platform),
        "version": VERSION,
        "description": f"The citecheck binary for {binary.platform.name}",
        "license": "MIT",
        "os": [binary.platform.system],
        "cpu": [binary.platform.processor],
        # Yarn would otherwise keep the package in a zip, from which nothing can be started.
        "preferUnplugged": True,
    }
    write_manifest(folder, manifest)
    return folder


def package_name(platform: Platform) -> str:
    return f"@citecheck/{platform.name}"


def write_manifest(folder: Path, manifest: Mapping[str, object]) -> None:
    # Trusted publishing refuses a package that does not name the repository of the workflow.
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        address = f"git+{os.environ['GITHUB_SERVER_URL']}/{repository}.git"
        manifest = {**manifest, "repository": {"type": "git", "url": address}}
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")
