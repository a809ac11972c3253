"""Inspect, teach and correct."""
