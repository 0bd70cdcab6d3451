"""The subcommands of `brewhouse admin`."""
