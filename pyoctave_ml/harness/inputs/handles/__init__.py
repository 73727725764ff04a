"""Function handles as inputs: read from their text, drawn for a spec, or made from another."""
