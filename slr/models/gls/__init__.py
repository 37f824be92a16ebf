"""Generalised least squares: errors that are correlated, or of unequal variance."""
