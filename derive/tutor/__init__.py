"""Answering what a student types: `derive diff` and `derive practice`."""
