"""Turns what a tool returns in Python into the bytes that its server would send."""

from __future__ import annotations

import dataclasses
import functools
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


def serialize(response: object) -> list[bytes]:
    """Gives two texts where servers would differ, and else one.

    FastAPI and the MCP SDK send a field under its alias. fastmcp does so only if the model asks.
    """
    if isinstance(response, (bytes, bytearray, memoryview)):
        return [bytes(response)]
    if isinstance(response, str):
        texts = [response]
    else:
        texts = [as_json(response, forces_aliases=forces) for forces in (True, False)]
    # Half a surrogate pair becomes its JSON escape, which citecheck then reports.
    return [text.encode("utf-8", "backslashreplace") for text in dict.fromkeys(texts)]


def as_json(response: object, *, forces_aliases: bool) -> str:
    step = functools.partial(simplify, forces_aliases=forces_aliases)
    try:
        return json.dumps(response, default=step, ensure_ascii=False, separators=(",", ":"))
    except (TypeError, ValueError) as error:
        raise CitecheckError(f"The response cannot be sent as JSON: {error}") from error


def simplify(value: object, *, forces_aliases: bool) -> object:
    """Takes one step towards JSON. The libraries are known by their shapes, and not imported."""
    kind = type(value)
    if kind.__module__.startswith("fastmcp.") and hasattr(value, "structured_content"):
        return tool_result(value)
    # The aliases of the MCP SDK's own types are the protocol's names.
    is_of_mcp = kind.__module__.split(".")[0] in ("mcp", "mcp_types")
    options = {"by_alias": True} if forces_aliases or is_of_mcp else {}
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", **options)
    # Only its serializer knows the computed fields of a Pydantic dataclass.
    if hasattr(value, "__pydantic_serializer__"):
        return value.__pydantic_serializer__.to_python(value, mode="json", **options)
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
