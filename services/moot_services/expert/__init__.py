"""A language model with a prompt. Each expert in the settings is a service of its own."""
