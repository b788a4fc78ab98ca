"""OpenGL contexts and programs."""
