"""Model files from Hugging Face: fetched once into the user's cache, then used offline."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from twohander.core.errors import MissingSetup, ServiceFailure
from twohander.core.events import Emit, Progress

_WORTH_A_BAR_BYTES = 1_000_000


class HubRefusal(MissingSetup):
    """The hub answered, and will not give the file. Trying again would not help."""


@dataclass(frozen=True)
class HubFile:
    repository: str
    name: str

    def __str__(self) -> str:
        return f"{self.repository}/{self.name}"

    def cached(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(self.repository, self.name)
        return Path(found) if isinstance(found, str) else None

    def check(self) -> None:
        """Raises what `fetch` would, without downloading."""
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        if not self.cached():
            with self._explaining_failure():
                get_hf_file_metadata(hf_hub_url(self.repository, self.name))

    def fetch(self, emit: Emit) -> Path:
        """Blocks while it downloads. A cached file costs no request."""
        from huggingface_hub import hf_hub_download

        if path := self.cached():
            return path
        # The download call reports a refusal and an outage alike, so ask first.
        self.check()
        bar = _bar_that_emits(f"{self.repository.partition('/')[2]}: {Path(self.name).name}", emit)
        with self._explaining_failure():
            return Path(hf_hub_download(self.repository, self.name, tqdm_class=bar))

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        import httpx2
        from huggingface_hub import errors

        try:
            yield
        except (
            httpx2.HTTPError,
            errors.OfflineModeIsEnabled,
            errors.LocalEntryNotFoundError,
        ) as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            # The hub answers 401 for a repository that it won't admit to having.
            if status in (401, 403, 404):
                raise HubRefusal(f"Hugging Face refuses {self} (HTTP {status}).") from error
            cause = f"HTTP {status}" if status else type(error).__name__
            raise ServiceFailure(
                f"Cannot download {self} from Hugging Face ({cause})."
                " Check the connection and run the command again."
            ) from error


def _bar_that_emits(task: str, emit: Emit) -> Any:
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)

        def display(self, *args: Any, **options: Any) -> None:
            if self.total and self.total > _WORTH_A_BAR_BYTES:
                emit(Progress(f"Downloading {self.total / 1e6:.0f} MB, {task}", self.n, self.total))

    return Bar
