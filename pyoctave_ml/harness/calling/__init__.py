"""How a port is called, and the one search for the way that suits it."""
