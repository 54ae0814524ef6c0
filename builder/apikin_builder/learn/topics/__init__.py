"""Training topic models. Inference, which the daemon needs too, is in the core."""
