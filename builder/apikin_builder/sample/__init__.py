"""A sample catalogue and its taxonomy, for the demo and the tests.

Both are model-written: every service, provider and figure is fictional, so they show how apikin
behaves and are no evidence of how well it ranks.
"""

from pathlib import Path

CATALOG: Path = Path(__file__).parent / "catalog"
TAXONOMY: Path = Path(__file__).parent / "taxonomy.ttl"
