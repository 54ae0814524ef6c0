"""One module for each strategy. None imports another."""

from apikin_core.rank.strategies.alternatives import Alternatives
from apikin_core.rank.strategies.damask import Damask
from apikin_core.rank.strategies.hybrid import Hybrid
from apikin_core.rank.strategies.together import Together
from apikin_core.rank.strategies.toolset import Toolset
from apikin_core.rank.strategies.topic_mfi import TopicMfi
from apikin_core.rank.strategy import Strategy

STRATEGIES: dict[str, type[Strategy]] = {
    strategy.name: strategy
    for strategy in (Hybrid, TopicMfi, Damask, Together, Toolset, Alternatives)
}
