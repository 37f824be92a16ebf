"""Comparing groups: marginal means, their contrasts, and general linear hypotheses."""
