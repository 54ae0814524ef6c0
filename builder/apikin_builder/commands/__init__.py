"""The subcommands that the builder adds to `apikin`."""
