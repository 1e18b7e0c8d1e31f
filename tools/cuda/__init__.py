"""`make test-cuda` and `make cuda-wheels`. It starts with only the standard library and pip."""
