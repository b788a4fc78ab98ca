"""Reads lab files, and fits the model to them."""
