"""Turns what a tool returns in Python into the bytes that its server would send."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from uuid import UUID

from ._error import CitecheckError

MCP_NAMES = {
    "content": "content",
    "structured_content": "structuredContent",
    "is_error": "isError",
    "meta": "_meta",
}


def serialize(response: object) -> bytes:
    if isinstance(response, (bytes, bytearray, memoryview)):
        return bytes(response)
    text = response if isinstance(response, str) else as_json(response)
    # Half a surrogate pair becomes its JSON escape, which citecheck then reports.
    return text.encode("utf-8", "backslashreplace")


def as_json(response: object) -> str:
    try:
        return json.dumps(response, default=simplify, ensure_ascii=False, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise CitecheckError(f"The response cannot be sent as JSON: {error}") from error


def simplify(value: object) -> object:
    """Takes one step towards JSON. The libraries are known by their shapes, and not imported."""
    kind = type(value)
    if kind.__module__.startswith("fastmcp.") and hasattr(value, "structured_content"):
        return tool_result(value)
    if hasattr(value, "model_dump"):
        # FastAPI and the MCP SDK send a field under its alias.
        return value.model_dump(mode="json", by_alias=True)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (set, frozenset)):
        return list(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, (date, time)):
        return value.isoformat()
    is_pydantic_url = kind.__module__.startswith("pydantic") and kind.__name__.endswith("Url")
    if is_pydantic_url or isinstance(value, (Decimal, PurePath, UUID)):
        return str(value)
    raise TypeError(f"it holds a value of the type {kind.__name__}. Pass its JSON value or text.")


def tool_result(result: object) -> dict[str, object]:
    """fastmcp's results have members of their own, such as `data`, which Copilot never sees."""
    return {
        sent: getattr(result, name) for name, sent in MCP_NAMES.items() if hasattr(result, name)
    }
