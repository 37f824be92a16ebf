"""Generalised linear models: glm() and glm_nb()."""
