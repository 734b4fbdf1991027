"""The parts of a trial run. They run in the child, at tables that are then thrown away."""
