"""From the calls that a script made to cases that vary them.

`flatten` takes calls apart, `size_relations` finds how their sizes are tied, and `infer_domain`
what values they hold. Whether a trait is needed or accidental cannot be seen, so `variation` asks
the reference, and holds its answers to their `output_profile`.
"""
