"""The bootstrap and cross-validation, as in R's boot package."""
