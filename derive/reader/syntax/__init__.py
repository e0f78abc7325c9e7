"""From TeX tokens to chains of relations, and from each side of a chain to a tree."""
