"""Questions about runs: how good, how often, and whose fault."""
