"""What it takes for two runs of a script to agree. docs/scripts.md gives the rules."""
