"""What each link of a chain is, whether it holds, and what to blame and mend when it does not."""
