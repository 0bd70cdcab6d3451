"""Measures Brewhouse beside boardgame.io, and at scale. docs/performance.md has the method."""
