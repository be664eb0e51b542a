"""Turning files and web pages into text, and text into passages."""
