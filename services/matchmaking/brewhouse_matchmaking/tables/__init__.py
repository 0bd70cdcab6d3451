"""Tables, where people choose whom they play with."""
