"""Running other people's code: what it can reach, and how much it may use and send back."""
