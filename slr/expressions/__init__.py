"""Evaluating R: where names are found, and the operators and functions of formulas."""
