"""`python -m apikin` is the `apikin` command."""

from apikin.cli import main

if __name__ == "__main__":
    main(prog_name="apikin")
