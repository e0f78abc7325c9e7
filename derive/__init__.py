"""A symbolic derivation checker and report generator."""
