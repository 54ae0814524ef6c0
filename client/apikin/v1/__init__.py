"""The messages and stubs of `apikin.v1`, generated from protos/ by `make protos`."""
