"""What code can tell of prose with no model: its words, figures, sums, claims and citations."""
