"""Roles, bans, reports, and the record of what admins do."""
