"""Clouds, clusters and hosting services."""
