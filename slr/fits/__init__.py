"""What every kind of model shares: its call, its rows, and the capabilities it may offer."""
