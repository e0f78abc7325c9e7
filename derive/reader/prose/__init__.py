"""What the words round a formula say about it and its symbols."""
