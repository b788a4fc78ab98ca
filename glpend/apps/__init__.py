"""The window, the terminal and the headless renderer: thin loops over a running simulation."""
