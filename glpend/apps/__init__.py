"""The window and the headless renderer: thin loops over a running simulation."""
