"""From terms and data to the model frame and the columns of the model matrix."""
