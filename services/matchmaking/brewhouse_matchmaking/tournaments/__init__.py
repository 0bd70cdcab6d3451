"""Runs tournaments. Their rules are in `brewhouse.tournament`; this keeps and acts on the log.

Every change is one append. The `runner` then brings games, ratings and notices into line with
the log, by steps that are safe to repeat, so a kill at any point loses nothing.
"""
