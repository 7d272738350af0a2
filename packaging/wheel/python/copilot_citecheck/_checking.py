"""Runs the binary on one response."""

from __future__ import annotations

import json
import os
import subprocess

from ._binary import binary_path
from ._error import CitecheckError
from ._serialize import serialize
from .report import FunctionVerdict, Report


def check(
    response: object,
    *,
    manifest: str | os.PathLike[str] | None = None,
    function: str | None = None,
) -> Report:
    """Predicts the citations of one response, and returns the JSON report.

    `response` is what the tool returned: text, bytes, a plain value, a Pydantic model, or the
    result of an `mcp` or `fastmcp` client. `manifest` is the path of a manifest, a built zip or a
    folder; without it, citations are inferred. Without `function`, citecheck takes the function
    that fits best.

    Findings are part of the report. `CitecheckError` is raised only when citecheck could not
    check, for example when the manifest is missing.
    """
    output = run(["--format=json", *command_line(manifest, function)], serialize(response))
    report: Report = json.loads(output)
    return report


def assert_cited(
    response: object,
    *,
    manifest: str | os.PathLike[str] | None = None,
    function: str | None = None,
) -> Report:
    """Fails unless the response gives clickable citations and no error.

    Its function must be `proved`, or be accepted by `citecheck.json` as at the release gate.

    The arguments are those of `check`. The failure shows the text report. That report, and the one
    that is returned, leave out the other functions of the manifest.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line, and not this function.
    arguments = ["--focus", "--warn=unproved", *command_line(manifest, function)]
    data = serialize(response)
    report: Report = json.loads(run(["--format=json", *arguments], data))
    functions = report["functions"]
    if not functions or not all(map(is_cited, functions)) or report["summary"]["errors"] > 0:
        text = run(arguments, data)
        raise AssertionError(f"The response does not prove that its citations work.\n\n{text}")
    return report


def is_cited(function: FunctionVerdict) -> bool:
    is_accepted = function["gate"] == "accepted" and function["clickable"] > 0
    return function["verdict"] == "proved" or is_accepted


def command_line(manifest: str | os.PathLike[str] | None, function: str | None) -> list[str]:
    flags = ["--color=never"]
    if function is not None:
        flags.append(f"--function={function}")
    if manifest is None:
        return [*flags, "-"]
    return [*flags, "--", os.fspath(manifest), "-"]


def run(arguments: list[str], data: bytes) -> str:
    done = subprocess.run([binary_path(), *arguments], input=data, capture_output=True, check=False)
    if done.returncode in (0, 1):
        return done.stdout.decode("utf-8")
    cause = done.stderr.decode("utf-8", "replace").strip()
    raise CitecheckError(cause or f"citecheck ended with status {done.returncode}")
