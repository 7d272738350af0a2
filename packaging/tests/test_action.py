"""The scripts of the GitHub action, against a release that is served on 127.0.0.1."""

import hashlib
import shutil
import subprocess
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from project import PACKAGES, ROOT, Project, search_result

ACTION = ROOT / ".github/actions/citecheck"
ASSET = "citecheck-linux-x64"
BUILT = "cargo install --quiet --locked"


class Releases(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if "/forbidden/" in self.path:
            self.send_error(403)
        else:
            super().do_GET()


@dataclass(frozen=True)
class Runner:
    project: Project
    server: str
    release: Path

    def step(self, script: str, **variables: str) -> subprocess.CompletedProcess[str]:
        defaults = {
            "GITHUB_ACTION_PATH": str(ACTION),
            "GITHUB_SERVER_URL": self.server,
            "RUNNER_ARCH": "X64",
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(self.project.folder / "temporary"),
            "REPOSITORY": "owner/citecheck",
            "TAG": "v1.0.0",
            "CHECKED": "appPackage",
            "FAIL_ON": "error",
            "no_proxy": "127.0.0.1",
        }
        return self.project.run("bash", ACTION / script, **(defaults | variables))

    def installed(self) -> list[str]:
        return [path.name for path in self.project.folder.glob("temporary/citecheck/bin/*")]


@pytest.fixture
def runner(tmp_path: Path) -> Iterator[Runner]:
    release = tmp_path / "site/owner/citecheck/releases/download/v1.0.0"
    release.mkdir(parents=True)
    [binary] = [path for path in PACKAGES.glob("citecheck-*") if not path.suffix]
    checksum = hashlib.sha256(binary.read_bytes()).hexdigest()
    assets = [ASSET, "citecheck-win32-x64.exe", "citecheck-darwin-arm64"]
    for asset in assets:
        shutil.copyfile(binary, release / asset)
    (release / "SHA256SUMS").write_text("".join(f"{checksum}  {asset}\n" for asset in assets))

    project = Project(tmp_path / "project", "programs")
    project.write("programs/cargo", '#!/bin/sh\necho cargo "$@"\n')
    (project.folder / "programs/cargo").chmod(0o755)

    with HTTPServer(("127.0.0.1", 0), partial(Releases, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield Runner(project, f"http://127.0.0.1:{server.server_port}", release)
        server.shutdown()


@pytest.mark.parametrize(
    ("system", "processor", "name"),
    [
        ("Linux", "X64", "citecheck"),
        ("macOS", "ARM64", "citecheck"),
        ("Windows", "X64", "citecheck.exe"),
    ],
)
def test_a_right_checksum_installs(runner: Runner, system: str, processor: str, name: str) -> None:
    run = runner.step("install.sh", RUNNER_OS=system, RUNNER_ARCH=processor)
    assert (run.returncode, run.stdout, runner.installed()) == (0, "", [name])


@pytest.mark.parametrize("sums", [f"{'0' * 64}  {ASSET}\n", "", None])
def test_a_wrong_or_missing_checksum_fails(runner: Runner, sums: str | None) -> None:
    if sums is None:
        (runner.release / "SHA256SUMS").unlink()
    else:
        (runner.release / "SHA256SUMS").write_text(sums)
    run = runner.step("install.sh")
    assert (run.returncode, runner.installed()) == (1, [])
    assert "SHA256SUMS" in run.stdout
    assert BUILT not in run.stdout


def test_a_refused_download_fails(runner: Runner) -> None:
    run = runner.step("install.sh", TAG="forbidden")
    assert run.returncode == 1
    assert "HTTP status 403" in run.stdout


@pytest.mark.parametrize("case", [{"TAG": "main"}, {"REPOSITORY": ""}, {"RUNNER_ARCH": "ARM"}])
def test_without_a_binary_it_builds(runner: Runner, case: dict[str, str]) -> None:
    run = runner.step("install.sh", **case)
    assert run.returncode == 0
    assert BUILT in run.stdout


def test_the_gate_wants_a_recording(runner: Runner) -> None:
    runner.step("install.sh")
    assert runner.step("check.sh").returncode == 0
    gated = runner.step("check.sh", DENY="missing-title, unproved")
    assert gated.returncode == 1
    assert gated.stdout.startswith("::error file=appPackage/ai-plugin.json")
    runner.project.write("my responses/search.json", search_result("url"))
    assert runner.step("check.sh", DENY="unproved", RESPONSES="my responses").returncode == 0


def test_the_environment_is_passed_on(runner: Runner) -> None:
    runner.project.write("temporary/citecheck/bin/citecheck", '#!/bin/sh\necho "$@"\n')
    (runner.project.folder / "temporary/citecheck/bin/citecheck").chmod(0o755)
    assert "--env=dev" in runner.step("check.sh", TOOLKIT_ENV="dev").stdout.split()


def test_only_true_turns_the_live_gate_on(runner: Runner) -> None:
    runner.step("install.sh")
    assert runner.step("check.sh", LIVE="false").returncode == 0
    live = runner.step("check.sh", LIVE="true", QUERY="travel policy")
    assert live.returncode == 2
    assert "--live calls the `servers`" in live.stderr


def test_only_true_opens_the_links(runner: Runner) -> None:
    runner.step("install.sh")
    reply = runner.project.folder / "local" / "search.json"
    reply.parent.mkdir()
    # The config does not name this host, so the link is counted and is not opened.
    reply.write_text('{"results": [{"title": "Bees", "url": "http://127.0.0.1:9/1"}]}')
    assert "1 not checked" in runner.step("check.sh", CHECK_LINKS="true", RESPONSES="local").stdout
    assert (
        "not checked" not in runner.step("check.sh", CHECK_LINKS="false", RESPONSES="local").stdout
    )
