"""Running other people's code, in either language.

`protocol` and `python` import nothing else of ours, so that a sandbox can mount them alone. The
modules here start and drive the processes that speak that protocol.
"""
