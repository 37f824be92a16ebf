"""The diagnostic plots of the car package."""
