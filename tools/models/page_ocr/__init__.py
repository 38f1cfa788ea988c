"""The detector and the line recognizer: their architectures, training examples and training loop."""
