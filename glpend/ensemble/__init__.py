"""Many pendulums at once, on the GPU."""
