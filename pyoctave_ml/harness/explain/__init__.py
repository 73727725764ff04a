"""From the cases that differ to one small example, with its likely cause."""
