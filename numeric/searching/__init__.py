"""Looking for a counterexample, confirming it and making it small."""
