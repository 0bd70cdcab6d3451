"""Roles, bans, reports, and the list of what admins do."""
