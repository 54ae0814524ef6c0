"""What one worker takes on. Limits on a query's text and seeds are in `apikin_core.query`."""

# Past these a request is INVALID_ARGUMENT: sending it again will not help.
MAX_FILE_BYTES = 60 << 20  # the largest description in APIs.guru has 47 MB
MAX_BATCH = 1_000
MAX_WARNINGS = 10  # of a draft's notices, those that are repeated as text

# Past these a call is RESOURCE_EXHAUSTED: it may succeed later, or on another replica.
MAX_BODY_BYTES = 86 << 20  # over HTTP: gRPC's largest message, in base64
MAX_STREAMS = 2_048
MAX_WAITING_CALLS = 2_048  # in each of the daemon's queues
MAX_HELD_BYTES = 256 << 20  # of the large requests in flight
MAX_WAIT_SECONDS = 0.75
NEVER_SHED_CALLS = 64  # a call with fewer ahead of it is served however long it waits

# The last resort, for calls that arrive faster than they can even be refused. gRPC drops those
# past its own queue before Python sees them, as CANCELLED. Health checks have a queue apart.
MAX_UNREAD_CALLS = 2_048

LARGE_REQUEST_BYTES = 64 << 10
