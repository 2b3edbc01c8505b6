"""One module a file format. Its `read` turns a `Source` into a `Draft`."""
