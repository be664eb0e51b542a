"""The web page at `/`: its files, and the rendering of its Markdown."""
