"""Synthetic handwriting and simulated photos of it: the training data of the shipped models."""
