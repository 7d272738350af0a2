"""Turns the release binary into the packages that users install."""
