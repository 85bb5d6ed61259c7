"""Put one multiple-choice question to a language model, and return its choice."""
