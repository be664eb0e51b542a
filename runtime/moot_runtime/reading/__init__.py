"""Turning files and web pages into text and rows, and text into passages."""
