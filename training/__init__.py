"""Trains and measures the networks that read dice. docs/reference/camera-reader.md says how to run it."""
