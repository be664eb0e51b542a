"""Decides whether a reply gives the expected answer, from its text and the question alone.

What a reply is taken to say depends on the kind of the expected answer, never on its value,
so a reply has one guess however many values it mentions.
"""
