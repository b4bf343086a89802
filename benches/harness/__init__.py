"""The parts of the benchmark command, and what they share."""
