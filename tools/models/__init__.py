"""Synthetic data generation and training for the shipped models."""
