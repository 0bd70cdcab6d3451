"""Reads the players out of a CSV or xlsx file, as spreadsheets and sign-up forms save them."""
