"""The daemon's processes: starting and replacing workers, and handing them each new index."""
