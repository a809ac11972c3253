"""Measurements of speed, scale and accuracy. docs/benchmarks.md lists the commands."""
