"""From the calls that a script made to cases that vary them.

`leaves` takes calls apart, `links` finds how their sizes are tied, and `likeness` what values they
hold. Whether a trait is needed or accidental cannot be seen, so `variation` asks the reference.
"""
