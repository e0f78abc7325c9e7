"""Ways to take a claim apart, and the order in which they are tried."""
