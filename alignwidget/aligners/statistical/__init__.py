"""IBM Models 1 and 2, the HMM and fertility, trained without gold links."""
