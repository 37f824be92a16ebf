"""What slr returns: vectors, tables and records that print as R prints them."""
