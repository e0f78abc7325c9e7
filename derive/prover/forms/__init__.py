"""The index normal form, and the operations on it that hold no mathematics. Rules reach them through a `Rulebook`."""
