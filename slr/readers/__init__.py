"""Text files and R's own files, as data frames."""
