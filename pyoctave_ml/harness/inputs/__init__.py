"""Where cases come from: specs, calls captured from a script, and Hypothesis strategies."""
