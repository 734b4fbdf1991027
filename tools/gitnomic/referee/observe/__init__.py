"""Observe: one snapshot of the forge, and what its pull requests hold."""
