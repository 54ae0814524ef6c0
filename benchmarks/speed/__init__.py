"""Speed and scale, beside peers and floors measured in the same run."""
