"""One root error with four kinds. Every message says what to do next."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class TwohanderError(Exception):
    """Something the user can act on, as opposed to a bug."""


class BadInput(TwohanderError):
    """A file, option or setting is wrong."""


class NothingNew(BadInput):
    """The news holds no story that the show has not covered."""


class MissingSetup(TwohanderError):
    """A key, model, program or price has to be provided first."""


class BudgetReached(TwohanderError):
    """The next call could pass a cap. Everything made so far is kept."""


class ServiceFailure(TwohanderError):
    """A model or service failed. The gate tries again only if `passing` is set."""

    def __init__(
        self,
        message: str,
        *,
        passing: bool = False,
        throttled: bool = False,
        retry_after: float | None = None,
        maybe_billed: bool = False,
    ) -> None:
        super().__init__(message)
        self.passing = passing or throttled
        self.throttled = throttled
        """The service asked for fewer calls at once."""
        self.retry_after = retry_after
        self.maybe_billed = maybe_billed
        """The reply was lost on the way, so the call's worst-case cost stays spent."""


class Unusable(ServiceFailure):
    """The service answered each time, and never with something that could be used."""


@contextmanager
def explaining_os_errors() -> Iterator[None]:
    """A full disk or a read-only folder is the user's to mend, and no bug."""
    try:
        yield
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise MissingSetup(
            f"{error.strerror or error}{place}. Mend that and run the command again;"
            " what was finished is kept."
        ) from error


def exit_status(error: TwohanderError) -> int:
    return 1 if isinstance(error, ServiceFailure) else 3 if isinstance(error, BudgetReached) else 2


def explained(error: TwohanderError) -> str:
    """With the notes that it gathered on its way up."""
    return " ".join([str(error), *getattr(error, "__notes__", ())])


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest known word, with a leading space; empty if none is near."""
    by_folded = {word.casefold(): word for word in known}
    nearest = difflib.get_close_matches(typed.casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean '{by_folded[nearest[0]]}'?" if nearest else ""
