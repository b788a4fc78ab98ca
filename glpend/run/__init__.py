"""The running simulation: its clock, events and recording."""
