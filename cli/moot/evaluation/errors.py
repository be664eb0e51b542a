"""What can go wrong in an evaluation."""

from moot_runtime.errors import MootError


class BadFile(MootError):
    """A questions file or a results file cannot be used as it is."""

    code = "bad_file"


class BadAnswer(MootError):
    """An expected answer cannot be read, or can be read in two ways."""

    code = "bad_answer"


class Stopped(MootError):
    """Asking more questions would only give more failures."""

    code = "evaluation_stopped"
