"""The compiled part of the statistical aligners."""
