"""From .m files to Python: `port`. docs/architecture.md traces a translation."""
