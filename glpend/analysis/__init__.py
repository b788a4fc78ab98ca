"""What can be learned from many runs. One method a file."""
