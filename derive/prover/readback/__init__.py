"""From a form back to an expression, in the tidiest notation found. The caller proves that the two are equal."""
