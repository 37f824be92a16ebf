"""Pictures, on matplotlib, which is imported on first use."""
