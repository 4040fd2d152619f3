"""Each experiment's result as a `Report`: the claim, a chart, a table and a verdict."""
