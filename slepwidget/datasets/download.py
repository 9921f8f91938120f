"""The files of a data set: the user's own copies, or else downloaded once into a cache."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from slepwidget.errors import DataUnavailableError

# Seconds to wait for the connection, and then for each piece of a file.
TIMEOUT = (5.0, 20.0)


def cache_folder() -> Path:
    return platformdirs.user_cache_path("slepwidget", appauthor=False)


@dataclass
class Download:
    """Files at one `address`, with their SHA-256 by name. `folder` holds them on disk."""

    folder: str
    address: str
    hashes: dict[str, str]

    def fetch(self, name: str) -> Path:
        """The file, checked against its hash: the user's own copy, else the cache's."""
        data_folder = os.environ.get("SLEPWIDGET_DATA")
        own = Path(data_folder).expanduser() / self.folder / name if data_folder else None
        if own is not None and own.is_file():
            if not self._is_intact(own):
                raise DataUnavailableError(
                    f"{own} is not the version that this data set is made from. Replace it with "
                    f"{self.address}{name}, or remove it so that it is downloaded."
                )
            return own
        cached = cache_folder() / self.folder / name
        if not (cached.is_file() and self._is_intact(cached)):
            self._download(cached)
        return cached

    def _is_intact(self, path: Path) -> bool:
        return hashlib.sha256(path.read_bytes()).hexdigest() == self.hashes[path.name]

    def _download(self, path: Path) -> None:
        import pooch

        try:
            pooch.retrieve(
                self.address + path.name,
                known_hash=f"sha256:{self.hashes[path.name]}",
                fname=path.name,
                path=path.parent,
                downloader=pooch.HTTPDownloader(timeout=TIMEOUT),
            )
        except (OSError, ValueError) as error:
            cause = "it arrived changed" if "hash" in str(error) else type(error).__name__
            raise DataUnavailableError(
                f"{path.name} could not be downloaded ({cause}). Fetch\n"
                + "".join(f"  {self.address}{needed}\n" for needed in self.hashes)
                + f"and put both files in {path.parent}, or in $SLEPWIDGET_DATA/{self.folder}/. "
                "sw.datasets.swiss_roll() and sw.datasets.depression() need no download."
            ) from error
