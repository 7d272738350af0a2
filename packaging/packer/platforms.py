"""The platforms that a release covers."""

import platform
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    """A system and a processor, in the words of Node's `process.platform` and `process.arch`."""

    system: str
    processor: str

    @property
    def name(self) -> str:
        return f"{self.system}-{self.processor}"

    @property
    def suffix(self) -> str:
        return ".exe" if self.system == "win32" else ""

    @property
    def executable(self) -> str:
        return f"citecheck{self.suffix}"


SYSTEMS = {"linux": "linux", "darwin": "darwin", "windows": "win32"}
PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}
PLATFORMS = [
    Platform(system, processor) for system in SYSTEMS.values() for processor in ("x64", "arm64")
]


def platform_of(target: str) -> Platform:
    """Reads a Rust target, such as `aarch64-apple-darwin`."""
    processor, *words = target.split("-")
    systems = [SYSTEMS[word] for word in words if word in SYSTEMS]
    if not systems or processor not in PROCESSORS:
        sys.exit(f"pack: citecheck has no package for {target}")
    return Platform(systems[0], PROCESSORS[processor])


def this_platform() -> Platform:
    return platform_of(f"{platform.machine()}-{platform.system()}".lower())
