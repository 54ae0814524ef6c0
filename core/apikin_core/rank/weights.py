"""How much each signal counts for seeds, drafts and wishes. A text's weights are in a model.

A score is tanh of the weighted sum, so 1 in these units is a score of 0.76.
"""

# For seeds and drafts. Those that apply are scaled to add up to the total.
LIKENESS = {"words": 1.0, "signature": 3.5, "meaning": 0.7}
LIKENESS_TOTAL = 2.0
SAME_JOB = 4.0  # beside those, so that doing the seed's job outweighs being like it

TEXT = 1.5  # beside seeds, a draft or a profile; a text alone is scored as a chance
PROFILE = 1.0  # beside a text, seeds or a draft; a profile alone is ranked exactly
UNLIKE = 0.9  # the share of its evidence that a copy of an `unlike` item loses
