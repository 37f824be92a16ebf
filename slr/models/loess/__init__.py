"""Local regression: a kind of model with a surface, and no coefficients."""
