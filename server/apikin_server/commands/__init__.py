"""The subcommands that the daemon adds to `apikin`. Each imports its machinery only when run."""
