"""What `brewhouse follow` prints, and how it keeps its place."""
