"""Long checks that a daemon can be left running. Linux only, and all on loopback."""
