"""Private: the `brewhouse` command. Its flags are public; its modules are not."""
