"""Runs the binary on one response."""

from __future__ import annotations

import json
import os
import subprocess

from ._binary import binary_path
from ._error import CitecheckError
from ._serialize import serialize
from .report import FunctionVerdict, Report

ALIASES_MATTER = (
    "The citations depend on whether this model's fields go under their aliases. FastAPI and the "
    "MCP SDK use the aliases; fastmcp does so only with `serialize_by_alias=True` in the model's "
    "config. Set that, or pass what your server really sends, such as the result of its client."
)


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
    check, for example when the manifest is missing, or when the aliases of a model decide.
    """
    report = report_on(serialize(response), command_line(manifest, function))
    if report is None:
        raise CitecheckError(ALIASES_MATTER)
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
    texts = serialize(response)
    report = report_on(texts, arguments)
    if report is None:
        raise AssertionError(ALIASES_MATTER)
    functions = report["functions"]
    if not functions or not all(map(is_cited, functions)) or report["summary"]["errors"] > 0:
        text = run(arguments, texts[0])
        raise AssertionError(f"The response does not prove that its citations work.\n\n{text}")
    return report


def report_on(texts: list[bytes], arguments: list[str]) -> Report | None:
    """There is no report if the ways to serialise a response give different citations."""
    reports: list[Report] = [json.loads(run(["--format=json", *arguments], it)) for it in texts]
    citations = [[preview["citations"] for preview in report["previews"]] for report in reports]
    return reports[0] if citations[0] == citations[-1] else None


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
