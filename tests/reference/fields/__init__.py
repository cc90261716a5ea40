"""Chains with one state: a module for each script in tests/cases/fields."""
