"""Looks for wrong hardware by compiling random programs; see docs/development.md."""
