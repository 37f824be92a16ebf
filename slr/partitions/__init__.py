"""The rows of a fit in the partitions of a Dask frame. Dask is imported only once one is given."""
