"""R's number formats and table layout."""
