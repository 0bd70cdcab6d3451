"""Calls between processes, whichever protocol carries them."""
