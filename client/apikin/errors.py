"""What a call can raise: one class for each status that a caller can act on."""

import grpc


class Error(Exception):
    """Base of every failure. `code` is its gRPC status, and the message says what to do."""

    code = grpc.StatusCode.UNKNOWN


class InvalidArgument(Error):
    """The query is malformed, or past a limit."""

    code = grpc.StatusCode.INVALID_ARGUMENT


class NotFound(Error):
    """An id names nothing in the index."""

    code = grpc.StatusCode.NOT_FOUND


class FailedPrecondition(Error):
    """The index was built without what the query needs."""

    code = grpc.StatusCode.FAILED_PRECONDITION


class ResourceExhausted(Error):
    """A message is too large, or the daemon is too busy."""

    code = grpc.StatusCode.RESOURCE_EXHAUSTED


class DeadlineExceeded(Error):
    """The answer did not come within the timeout."""

    code = grpc.StatusCode.DEADLINE_EXCEEDED


class Unavailable(Error):
    """No daemon answers at the address. Trying again is safe."""

    code = grpc.StatusCode.UNAVAILABLE


_CLASSES = {kind.code: kind for kind in Error.__subclasses__()}
_CODES = {code.value[0]: code for code in grpc.StatusCode}

# gRPC raises these itself, in words meant for its own developers.
_ADVICE = {
    grpc.StatusCode.UNAVAILABLE: (
        "no daemon answers at {address}; check the address, "
        "or start one with `apikin serve --index FILE`"
    ),
    grpc.StatusCode.DEADLINE_EXCEEDED: (
        "no answer from {address} in time; check the daemon, or raise the timeout"
    ),
    grpc.StatusCode.UNIMPLEMENTED: (
        "the server at {address} lacks this call; check the address, or upgrade the daemon"
    ),
}


def from_status(number: int, message: str) -> Error:
    """The error for a canonical status code."""
    code = _CODES.get(number, grpc.StatusCode.UNKNOWN)
    error = _CLASSES.get(code, Error)(message)
    error.code = code
    return error


def from_rpc(failure: grpc.RpcError, address: str) -> Error:
    """The error for a failed call to `address`."""
    code = failure.code()
    message = _ADVICE[code].format(address=address) if code in _ADVICE else failure.details()
    return from_status(code.value[0], message or code.name)
