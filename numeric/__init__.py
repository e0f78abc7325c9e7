"""The second witness: claims evaluated on random data, with no algebra in common with the prover."""
