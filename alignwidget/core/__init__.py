"""Alignments, corpora, edits, shapes and scores. Nothing here knows a file format or a screen."""
