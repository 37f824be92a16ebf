"""Any column as one of four kinds of value; factors and their contrasts; sources of columns."""
