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
MAX_EARLY_WAIT_SECONDS = 1.5  # for a call that joined its queue before the overload began
NEVER_SHED_CALLS = 64  # shedding starts only in a queue this long

MAX_OVERLAP_STREAMS = 256
MAX_ARRIVING_BYTES = 256 << 20  # of gRPC requests that have not come whole
MAX_UNSENT_BYTES = 256 << 20  # of large unary replies that their callers have not taken
MAX_PAUSED_BYTES = 256 << 20  # held by streams that wait for their readers
MAX_UPLOAD_SECONDS = 60  # the largest message needs 9 Mbit/s
MAX_PAUSE_SECONDS = 600  # a paused stream keeps its index mapped, even after a swap

# The last resort, for calls that arrive faster than they can even be refused. gRPC drops those
# past its own queue before Python sees them, as CANCELLED, so the queue must outlast any burst.
# Health checks have a queue apart.
MAX_UNREAD_CALLS = 32_768

# A gRPC connection is closed after these. Clients reconnect at their next call.
HANDSHAKE_SECONDS = 10
IDLE_CONNECTION_SECONDS = 60  # without a call
PING_SECONDS = 20  # of silence before a ping, and then for its answer

LARGE_REQUEST_BYTES = 64 << 10
