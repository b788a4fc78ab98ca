"""From a snapshot of the run to pixels."""
