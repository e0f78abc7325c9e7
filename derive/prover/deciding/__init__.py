"""Whether a form is zero or has a sign, from the facts that are known."""
