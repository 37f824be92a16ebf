"""The data sets that travel with slr, and those of R's packages."""
