"""Least squares: lm() for one response or several, and aov()."""
