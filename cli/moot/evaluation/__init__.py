"""`moot eval`: puts a file of questions to the bare model and to Moot, and compares the answers."""
