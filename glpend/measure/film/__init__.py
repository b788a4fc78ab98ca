"""Finds a pendulum's bob in a film, and measures its position in each frame."""
