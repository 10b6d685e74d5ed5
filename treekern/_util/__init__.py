"""Helpers that know nothing of trees: validation, memory limits, atomic files."""
