"""The statistics around a regression: descriptions, distributions, random numbers, simple tests."""
