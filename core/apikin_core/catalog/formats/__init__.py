"""One module or package per format. Each defines `FORMAT`, which `files.py` finds here."""
