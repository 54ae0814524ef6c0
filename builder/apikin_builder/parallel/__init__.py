"""Runs a build's tasks on this machine's cores, or on a Dask cluster."""
