"""What ties Redis, the archive and the journal to one deployment."""
