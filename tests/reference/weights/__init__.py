"""Chains with `V = auto`: a module for each script in tests/cases/weights."""
