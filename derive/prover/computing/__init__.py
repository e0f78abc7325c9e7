"""Derivatives, simpler forms and solutions, each proved before it is returned."""
