"""What `derive check` found, in each of its formats."""
