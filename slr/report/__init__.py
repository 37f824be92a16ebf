"""Results on their way out: tidy frames, and tables and equations for a report."""
