"""English words that say little or nothing about what a service does."""

STOP_WORDS = frozenset(
    """
    a about above after again against all also am an and any are aren as at be because been before
    being below between both but by can cannot could couldn did didn do does doesn doing don during
    each eg either else etc few for from further had has have having he her here hers herself him
    himself his how however i ie if in into is isn it its itself just let ll may me might more most
    must my myself neither no nor not of on once only onto or other otherwise our ours ourselves
    over own per please re same shall she should so some such than that the their theirs them
    themselves then there these they this those through thus to too until upon us ve very via was
    wasn we were what when where whether which while who whom whose why will with within without
    won would yet you your yours yourself
    """.split()  # noqa: SIM905
)

# The wording of a request, whatever it asks for (model-written). Descriptions seldom use these
# words, so they would look specific. They count for less, since some are also what an API is about.
REQUEST_WORDS = frozenset(
    """
    able actually additionally along anything around assist assistance based best better certain
    come curious currently detail different finally find first furthermore get give go going good
    got great hello help helpful hey hi hope include including information interested kind kindly
    know lastly like look looking lot love make many much need new next nice one particular
    possible provide really recently regarding related relevant second see show someone something
    specific specifically sure take tell thank thing think try type use various want way well wish
    wonder
    """.split()  # noqa: SIM905
)
