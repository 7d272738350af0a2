"""Checks the citations of a Microsoft 365 Copilot plugin from a unit test."""

from ._checking import assert_cited, check
from ._error import CitecheckError
from .report import Report

__all__ = ["CitecheckError", "Report", "assert_cited", "check"]
