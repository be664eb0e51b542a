"""Moot's errors. Each message names its cause and, where there is one, the fix."""

from pydantic import ValidationError

from moot_contracts.values import Failure


class MootError(Exception):
    code = "internal_error"
    transient = False
    """Whether the same work may succeed if tried again."""

    @property
    def failure(self) -> Failure:
        return Failure(code=self.code, message=str(self))

    @staticmethod
    def unexpected(error: Exception) -> MootError:
        """Not the error's own text, which may hold anything."""
        fault = MootError(f"internal error ({type(error).__name__}); the service's log has the details")
        fault.transient = True
        return fault


class SetupError(MootError):
    """The settings are wrong, or something that Moot needs is not installed."""

    code = "bad_setup"


class OutOfTime(MootError):
    code = "deadline_exceeded"

    def __init__(self, message: str = "no answer before the deadline") -> None:
        super().__init__(message)


class Unreachable(MootError):
    """A store, a search engine or another service is down."""

    code = "unreachable"


class ModelError(MootError):
    """A back end refused a call, and would refuse it again."""

    code = "model_error"


class ModelUnavailable(ModelError):
    code = "model_unavailable"
    transient = True


class PromptTooLong(ModelError):
    code = "context_length_exceeded"


class Unsupported(ModelError):
    """A model cannot take what the caller sent, such as tools or an image."""

    code = "unsupported_by_model"


class Unreadable(MootError):
    """A stored message does not match its contract."""

    code = "unreadable_message"


class Refused(MootError):
    """A request that the gateway will not take."""

    def __init__(self, status: int, code: str, message: str, param: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.param = param


def describe(error: ValidationError) -> str:
    """The first few faults on one line, each with its place."""
    faults = [
        (".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, "))
        for fault in error.errors()[:3]
    ]
    return "; ".join(f"{place}: {message}" if place else message for place, message in faults)
