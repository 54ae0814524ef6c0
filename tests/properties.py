"""Settings for property tests: the same examples on every run, and no clock."""

from hypothesis import HealthCheck, settings

quick = settings(
    max_examples=100,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
