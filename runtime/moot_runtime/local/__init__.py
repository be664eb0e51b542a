"""Models that Moot runs itself, on llama.cpp."""
