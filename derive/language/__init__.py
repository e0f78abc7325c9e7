"""Expressions with shapes, statements about them, and their printing."""
