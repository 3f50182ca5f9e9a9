"""The `cali` command: one module a subcommand."""
