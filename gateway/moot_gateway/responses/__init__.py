"""OpenAI's Responses protocol, on the same core as its chat protocol."""
