"""Larger chains: a module for each script in tests/cases/networks."""
