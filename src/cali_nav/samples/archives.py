"""The files of a zip, or of the folder into which somebody has unpacked it."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cali_nav.datasets.pictures import lies_in_litter
from cali_nav.errors import InputError

MAX_FILE_BYTES = 200_000_000

Entry = Path | zipfile.Path


@contextmanager
def open_entries(path: Path) -> Iterator[list[Entry]]:
    if path.is_dir():
        yield [p for p in sorted(path.rglob("*")) if not lies_in_litter(p.relative_to(path))]
        return
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not lies_in_litter(Path(name))]
            yield [zipfile.Path(archive, name) for name in names]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path} cannot be read as a zip: {error}.") from None


def content_of(entry: Entry) -> bytes:
    with entry.open("rb") as file:
        if len(content := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
            raise InputError(f"{entry} is larger than the limit of {MAX_FILE_BYTES:,} bytes.")
    return content
