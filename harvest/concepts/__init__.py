"""Clusters of terms that are used alike."""
