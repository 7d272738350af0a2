"""The report of `--format json`. Members may be added to it; none is renamed or removed."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

Verdict = Literal["proved", "uncited", "likely", "unknown", "suspect", "dead"]


class Report(TypedDict):
    version: Literal[1]
    previews: list[Preview]
    diagnostics: list[Diagnostic]
    fixed: list[Diagnostic]
    approved: list[Diagnostic]
    functions: list[FunctionVerdict]
    not_checked: list[str]
    summary: Summary
    next: list[str] | None
    error: str | None


class Preview(TypedDict):
    """One response, or one tool result of a transcript."""

    manifest: str | None
    response: str
    function: str | None
    arguments: dict[str, Any] | None
    mode: Literal["explicit", "inferred"]
    sample: bool
    layers: list[str]
    assumptions: list[str]
    citations: list[Citation]


class Citation(TypedDict):
    """Values are as they were sent, except that secrets are masked."""

    status: Literal["clickable", "unlinked", "skipped"]
    title: str | None
    subtitle: str | None
    url: str | None
    thumbnail_url: str | None
    information_protection_label: str | None
    card: dict[str, Any] | None


class FunctionVerdict(TypedDict):
    manifest: str | None
    name: str | None
    verdict: Verdict
    reason: str
    cause: str | None
    clickable: int
    items: int
    fields: list[str] | None
    milliseconds: int | None
    gate: Literal["passed", "accepted", "failed"] | None


class Place(TypedDict):
    """Lines and columns count from 1, and the end is just past the last character."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


class Diagnostic(Place):
    """The wording of `message` and `help` may change, so a test should assert on `rule`."""

    rule: str
    level: Literal["error", "warning", "note"]
    message: str
    help: str
    function: str | None
    related: list[RelatedPlace]
    fix: Fix | None
    suggestions: list[Suggestion]
    changes: list[Change]


class Change(TypedDict):
    """A value that differs from the approved one. `citation` is the approved title."""

    citation: str
    before: str | None
    after: str | None


class RelatedPlace(Place):
    message: str


class Fix(TypedDict):
    description: str
    edits: list[Edit]


class Suggestion(Fix):
    """A fix that is in doubt."""

    reason: str


class Edit(Place):
    text: str


class Summary(TypedDict):
    manifests: int
    clickable: int
    unlinked: int
    skipped: int
    errors: int
    warnings: int
    notes: int
    functions_proved: int
    functions_linted: int
    fixable: int
    fixed: int
    links_checked: int
    links_not_checked: int
    calls_compared: int
    calls_not_approved: int
    records_new: int
    records_gone: int
    verdicts: dict[Verdict, int]
    gate: Literal["passed", "failed"] | None
