"""The equations of motion, their integration, and energy."""
