"""One ordered `map`, in this process, on local cores or on a Dask cluster."""
