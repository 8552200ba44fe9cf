"""Recorded and rendered frames."""
