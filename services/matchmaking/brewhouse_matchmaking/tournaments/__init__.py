"""Runs tournaments. Their rules are in `brewhouse.tournament`; this keeps and acts on the stream.

Every change is one append. The `director` then brings games, ratings and notices into line with
the stream, by steps that are safe to repeat, so a kill at any point loses nothing.
"""
