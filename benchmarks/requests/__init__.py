"""Model-written, model-labelled requests for real catalogues, and how systems fare on them."""
