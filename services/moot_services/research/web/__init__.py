"""Searching the web, and fetching what is found."""
