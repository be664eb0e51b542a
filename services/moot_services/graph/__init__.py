"""Answers from the user's facts, by a walk of up to three relations."""
