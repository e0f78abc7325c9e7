"""Random identities, written as people write them. Nothing here imports derive, so their truth does not rest on it."""
