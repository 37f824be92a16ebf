"""Least squares on arrays. Nothing here knows of pandas, names or printing."""
