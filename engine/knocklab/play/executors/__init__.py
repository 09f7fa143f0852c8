"""Where a run's chunks are played: on threads, in worker processes, or on Dask."""
