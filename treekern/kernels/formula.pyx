"""What tells one kernel from another, and its input: see formula.pxd."""
