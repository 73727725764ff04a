"""What a script's code says: what its variables are for, and how it prints."""
