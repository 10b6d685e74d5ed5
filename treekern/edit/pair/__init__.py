"""The algorithms for one pair. ``solver`` chooses among them."""
