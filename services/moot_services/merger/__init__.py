"""Writes one answer from several."""
