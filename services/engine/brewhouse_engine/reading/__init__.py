"""One game's views, entries, scores, receipts and export, and lists of games."""
