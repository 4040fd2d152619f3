"""Cells and circles, as coordinates."""
