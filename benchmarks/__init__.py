"""Timings, through the interfaces that users call. Run `python -m benchmarks`."""
