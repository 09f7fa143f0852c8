"""What compiled code shares: jit settings, bit sets, random streams and the play loop."""
