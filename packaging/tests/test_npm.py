"""The npm packages, installed offline."""

import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from project import MANIFEST, PACKAGES, ROOT, WITH_A_BROKEN_FUNCTION, Project, recipe, search_result

TOOLS = ROOT / "packaging/node_modules"


def project_with(folder: Path, tarballs: str) -> Project:
    project = Project(folder, "node_modules/.bin")
    project.write("package.json", '{"type": "module"}')
    cache = folder / "empty-cache"
    install = project.run("npm", "install", "--offline", "--cache", cache, *PACKAGES.glob(tarballs))
    assert install.returncode == 0, install.stderr
    return project


@pytest.fixture(scope="module")
def project(tmp_path_factory: pytest.TempPathFactory) -> Project:
    return project_with(tmp_path_factory.mktemp("npm"), "*.tgz")


def check(project: Project, options: str) -> subprocess.CompletedProcess[str]:
    """Calls `check` from CommonJS, and prints the report."""
    script = f"require('citecheck').check({options}).then(JSON.stringify).then(console.log)"
    return project.run("node", "--input-type=commonjs", stdin=script)


def test_the_command_works(project: Project) -> None:
    project.assert_command_works()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_binary_too(project: Project, name: str) -> None:
    command = [project.folder / "node_modules/.bin/citecheck", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as process:
        assert process.stdin
        # This is more than a pipe holds, so the write returns only once the binary is reading.
        process.stdin.write(b" " * 2**20)
        process.send_signal(signal.Signals[name])
        assert process.wait(timeout=10) == -signal.Signals[name]
        with pytest.raises(BrokenPipeError):
            process.stdin.write(b" ")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminal of this kind")
@pytest.mark.parametrize("attempt", range(8))
def test_one_ctrl_c_ends_the_listener_with_its_report(project: Project, attempt: int) -> None:
    import pty

    command = str(project.folder / "node_modules/.bin/citecheck")
    process, terminal = pty.fork()
    if process == 0:
        os.chdir(project.folder)
        os.execv(command, [command, MANIFEST, "--server", "http://127.0.0.1:9", "--listen", "0"])
    shown = b""
    while b"press Ctrl-C" not in shown:
        shown += os.read(terminal, 4096)
    os.write(terminal, b"\x03")
    # Linux reports the end of a terminal as an error.
    with contextlib.suppress(OSError):
        while piece := os.read(terminal, 4096):
            shown += piece
    status = os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])
    assert (status, b"verdict: " in shown) == (0, True), (attempt, shown)


def test_a_missing_binary_is_named(tmp_path: Path) -> None:
    run = project_with(tmp_path, "citecheck-[0-9]*.tgz").run("citecheck", "--version")
    assert run.returncode == 2
    assert "with its optional dependencies" in run.stderr


@pytest.mark.parametrize("form", ["{}", "JSON.stringify({})", "Buffer.from(JSON.stringify({}))"])
def test_check_takes_a_value_text_or_bytes(project: Project, form: str) -> None:
    response = form.format(search_result("url"))
    manifest = f"require('node:url').pathToFileURL('{MANIFEST}')"
    run = check(project, f"{{ manifest: {manifest}, response: {response} }}")
    [preview] = json.loads(run.stdout)["previews"]
    assert preview["mode"] == "explicit"
    assert [citation["title"] for citation in preview["citations"]] == ["Café 1", "Café 2"]


def test_check_infers_without_a_manifest(project: Project) -> None:
    report = json.loads(check(project, f"{{ response: {search_result('link')} }}").stdout)
    assert report["summary"]["clickable"] == 2


def test_check_rejects_with_the_cause(project: Project) -> None:
    run = check(project, "{ manifest: 'absent.json', response: ' '.repeat(2 ** 22) }")
    assert run.returncode == 1
    assert "cannot read absent.json" in run.stderr


@pytest.mark.parametrize(("link_field", "status"), [("url", 0), ("html_url", 1)])
def test_the_assertion_is_about_one_function(
    project: Project, link_field: str, status: int
) -> None:
    options = f"{{ manifest: '{WITH_A_BROKEN_FUNCTION}', response: {search_result(link_field)} }}"
    script = f"require('citecheck').assertCited({options})"
    run = project.run("node", "--input-type=commonjs", stdin=script)
    assert (run.returncode, "error[missing-url]" in run.stderr) == (status, status == 1), run
    assert "invalid-jsonpath" not in run.stderr


def test_the_assertion_agrees_with_the_gate(project: Project) -> None:
    manifest, one_link = project.with_an_accepted_function()
    for response, status in [(one_link, 0), (search_result("draft"), 1)]:
        options = f"{{ manifest: '{manifest}', response: {response} }}"
        script = f"require('citecheck').assertCited({options})"
        assert project.run("node", "--input-type=commonjs", stdin=script).returncode == status


def test_the_types_fit_a_real_report(project: Project) -> None:
    run = check(project, f"{{ manifest: '{MANIFEST}', response: {search_result('html_url')} }}")
    source = f"import type {{ Report }} from 'citecheck';\nconst report: Report = {run.stdout}"
    project.write("report.ts", source)
    flags = ["--noEmit", "--strict", "--module", "nodenext"]
    compiled = project.run("node", TOOLS / "typescript/bin/tsc", *flags, "report.ts")
    assert compiled.returncode == 0, compiled.stdout


@pytest.mark.parametrize(
    ("link_field", "status", "words"), [("url", 0, "1 passed"), ("html_url", 1, "missing-url")]
)
def test_the_vitest_recipe(project: Project, link_field: str, status: int, words: str) -> None:
    project.write("server.js", f"export const search = async () => ({search_result(link_field)});")
    project.write("search.test.ts", recipe("vitest"))
    run = project.run("node", TOOLS / "vitest/vitest.mjs", "run")
    assert (run.returncode, words in run.stdout + run.stderr) == (status, True), run
