"""What both clients share: the address, the channel's settings and the deadlines."""

from numbers import Real

from apikin.errors import InvalidArgument

DEFAULT_ADDRESS = "127.0.0.1:50051"
DEFAULT_TIMEOUT = 30.0  # seconds
DEFAULT_STREAM_TIMEOUT = 3600.0  # seconds, for a whole stream
MAX_MESSAGE_BYTES = 64 << 20

# gRPC takes a deadline past the year 2262 for one that has passed.
_LONGEST_TIMEOUT = 1e9

CHANNEL_OPTIONS = (
    ("grpc.enable_http_proxy", 0),  # http_proxy would capture loopback too
    ("grpc.max_send_message_length", MAX_MESSAGE_BYTES),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # Clients get a connection each, so they spread over a daemon's workers.
    ("grpc.use_local_subchannel_pool", 1),
    # By default a restarted daemon can go unnoticed for two minutes.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 2000),
)


class Connection:
    """Where a daemon listens, and how long to wait for it.

    `timeout` bounds a call and `stream_timeout` a whole stream, in seconds. Every method takes
    a `timeout` of its own, and `math.inf` waits for ever. Nothing connects until the first call.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        stream_timeout: float = DEFAULT_STREAM_TIMEOUT,
    ) -> None:
        if not isinstance(address, str) or not address or not address.isprintable():
            raise InvalidArgument(f"address must be HOST:PORT, not {address!r}")
        self.address = address
        self._timeout = _seconds(timeout)
        self._stream_timeout = _seconds(stream_timeout)

    def _call_seconds(self, timeout: float | None) -> float:
        return self._timeout if timeout is None else _seconds(timeout)

    def _stream_seconds(self, timeout: float | None) -> float:
        return self._stream_timeout if timeout is None else _seconds(timeout)


def _seconds(timeout: object) -> float:
    if isinstance(timeout, Real) and float(timeout) >= 0:
        return min(float(timeout), _LONGEST_TIMEOUT)
    raise InvalidArgument(f"timeout must be a number of seconds, 0 or more, not {timeout!r}")
