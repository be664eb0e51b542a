"""Story problems: the model sets up the steps, and the arithmetic is done for it."""
