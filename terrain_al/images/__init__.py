"""Pixels: decoding, size limits, windows and drawing."""
