"""Rebuilding the shipped relations from their seeds and labels."""
