"""A sample catalogue for the demo and the tests.

It is model-written: every service, provider and figure in it is fictional, so it shows how apikin
behaves and is no evidence of how well it ranks.
"""

from pathlib import Path

CATALOG: Path = Path(__file__).parent / "catalog"
