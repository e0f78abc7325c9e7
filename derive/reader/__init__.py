"""From a file of notes to findings: source, syntax, meaning, verdicts, repairs."""
