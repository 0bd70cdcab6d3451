"""What every call passes on its way in: who it is from, and whether it may go on."""
