"""How much each signal counts. docs/quality.md has the ablation that each one earned its place in.

A score is tanh of the weighted sum, so 1 in these units is a score of 0.76.
"""

# For a text. Topics are absent because they made no judged set better.
TEXT = {"words": 1.0, "meaning": 2.5, "usage": 2.5, "title": 0.25, "name": 500.0}
USAGE_BESIDE_MEANING = 2.3  # a factor on usage, which then competes with two other signals
CLAUSE_MEANING = 0.9  # the nearness of one clause, beside that of the whole text
# A long text gathers more evidence by chance, so this power of its terms' weight is divided out.
LENGTH_DISCOUNT = 0.25
UNKNOWN_WORD = 0.6  # its part in that weight: it hints that nothing here answers

# For seeds and drafts. Those that apply are scaled to add up to the total.
LIKENESS = {"words": 1.0, "signature": 3.5, "topics": 0.25, "meaning": 0.7}
LIKENESS_TOTAL = 2.0
# Over these catalogue sizes, topics go from not counting at all to counting in full.
TOPIC_RAMP_ITEMS = range(30, 500)

PROFILE = 1.0  # beside a text, seeds or a draft; a profile alone is ranked exactly
UNLIKE = 0.9  # the share of its evidence that a copy of an `unlike` item loses
