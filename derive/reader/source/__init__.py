"""From a file to its prose and formulas, each with its place."""
