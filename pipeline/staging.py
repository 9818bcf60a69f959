"""Output that is whole or absent.

Files are written to a hidden folder beside their destination. Renaming that folder commits the bake. Its files
then move in one by one, bake.json last, and whoever next finds a committed folder finishes the move. One process
at a time does any of this to a bake. A staged file that bake.json does not list is a sidecar, which an engine may
rewrite: it moves in only where there is none.
"""

import itertools
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..core.errors import BakeError, BakehouseError, InputError
from ..core.file_hash import file_hash
from . import file_names
from .documents import read_document
from .job import RECORD_NAME, folded, require_distinct
from .lock import locked
from .record import SHADER_SUFFIXES, Bake, File, read_bake
from .writing import LOCK, STAGE, beside, explained, is_link, move, try_writing

COMMITTED = ".bakehouse-ready"
UNFINISHED = "The new bake is whole, and the next command will finish moving it in."


@contextmanager
def claimed(folder: Path, waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Keep other runs off a bake's folder, and clear up after one that was killed."""
    with ExitStack() as held:
        with explained(folder, _unharmed(folder)):
            refuse_link(folder)
            held.enter_context(_cleared(folder, waiting))
        with explained(folder, UNFINISHED):
            _finish_move(folder)
        yield


@contextmanager
def _cleared(folder: Path, waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Holds the lock, with no stage left. A link under one of our names would lead a write out of the output."""
    lock, stage, ready = leftovers(folder)
    with locked(lock, waiting):
        for path in (stage, ready):
            if os.path.lexists(path) and (is_link(path) or not path.is_dir()):
                path.unlink()
        shutil.rmtree(stage, ignore_errors=True)
        yield


def refuse_link(folder: Path) -> None:
    if is_link(folder):
        raise InputError(
            f"{folder} is a link, which could lead out of the output folder. Remove it, or aim --out at its place."
        )


def leftovers(folder: Path) -> list[Path]:
    """What a run keeps beside a bake's folder while it works."""
    return [beside(folder, ending) for ending in (LOCK, STAGE, COMMITTED)]


def prepare(folder: Path) -> None:
    """Find out before a long bake whether it could be written."""
    with explained(folder, _unharmed(folder)):
        refuse_link(folder)
        nearest = next((path for path in (folder, *folder.absolute().parents) if path.exists()), None)
        if not nearest:
            raise InputError(f"{folder} is on a drive that is not there. Choose another --out.")
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file, so it cannot hold a bake. Choose another --out or --name.")
        if nearest == folder:  # Taking the lock tries the folder above.
            try_writing(folder)
        with suppress(FileNotFoundError):
            own = folded(folder.name)
            for other in os.listdir(folder.parent):  # noqa: PTH208 - There may be thousands.
                if (other.lower() if other.isascii() else folded(other)) == own and other != folder.name:
                    require_distinct([other, folder.name])


@contextmanager
def staged(folder: Path, before_commit: Callable[[], object] = lambda: None) -> Iterator[Path]:
    """A folder to write into. If the block ends well, its files replace those of the bake, which must be `claimed`."""
    with explained(folder, _unharmed(folder)), _stage(folder) as stage:
        yield stage
        _refuse_overwriting(stage, folder)
        _spare_edits(stage, earlier := _earlier_files(folder))
        _require_replaceable(folder / name for name in (RECORD_NAME, *earlier))
        before_commit()
        move(stage, beside(folder, COMMITTED))
    with explained(folder, UNFINISHED):
        _finish_move(folder)


@contextmanager
def staged_preview(folder: Path, name: str) -> Iterator[Path]:
    """The same for the preview of the job of that name. Its files have no record, and each is whole on its own."""
    unharmed = "Any earlier preview is as it was."
    with explained(folder, unharmed), _cleared(folder / name), _stage(folder / name) as stage:
        yield stage
        names = sorted(path.name for path in stage.iterdir())
        for taken in _earlier_files(folder).keys() & names:
            raise InputError(f"{folder / taken} is a file of a bake, which this would replace. Choose another --out.")
        _require_replaceable(folder / each for each in names)
        for each in names:
            move(stage / each, folder / each)


@contextmanager
def _stage(folder: Path) -> Iterator[Path]:
    (stage := beside(folder, STAGE)).mkdir()
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _unharmed(folder: Path) -> str:
    return "The earlier bake is as it was." * os.path.lexists(folder / RECORD_NAME)


def _require_replaceable(paths: Iterable[Path]) -> None:
    """Windows replaces no file that is read-only or open. To learn that in mid-move would leave two half bakes."""
    for path in paths if file_names.IS_WINDOWS else ():
        with explained(path, "Nothing was replaced."), suppress(FileNotFoundError):
            path.open("r+b").close()


def finish_move(folder: Path) -> None:
    """Complete an interrupted move into a bake's folder."""
    if os.path.lexists(beside(folder, COMMITTED)):
        with claimed(folder):
            pass


def finish_moves(root: Path) -> None:
    """The same for every bake at or below a folder that the user named."""
    finish_move(root.resolve())
    for path in list(root.rglob(f".*{COMMITTED}")):
        if not file_names.name_rule(name := path.name[1:].removesuffix(COMMITTED)):
            finish_move(path.with_name(name))


def clear_up(folder: Path) -> None:
    """After a run of our own was killed. Another that is at work there is left to do it."""

    def give_up() -> None:
        raise BakeError(f"Another run is writing {folder}.")

    with suppress(BakehouseError):
        if any(map(os.path.lexists, leftovers(folder))):
            with claimed(folder, give_up):
                pass


def earlier_bake(folder: Path) -> Bake | None:
    with suppress(InputError):
        return read_bake(folder)
    return None


def _earlier_files(folder: Path) -> dict[str, File]:
    """The earlier bake's own files, by name."""
    earlier = earlier_bake(folder)
    return {file.path.name: file for file in earlier.files.values()} if earlier else {}


def _refuse_overwriting(stage: Path, folder: Path) -> None:
    """People bake into a project's folders, where a texture of their own can have the same name."""
    ours = {RECORD_NAME, *_earlier_files(folder)}
    if (folder / RECORD_NAME).is_file() and not earlier_bake(folder):
        # Baking again is the mend for a damaged record, whose list is lost. Another program's file is not ours.
        ours = set() if _is_foreign(folder / RECORD_NAME) else {path.name for path in stage.iterdir()}
    for name in (RECORD_NAME, *_earlier_files(stage)):
        old = folder / name
        if old.exists() and not (old.is_file() and (name in ours or file_hash(old) == file_hash(stage / name))):
            raise InputError(f"{old} is in the way, and no earlier bake wrote it. Move it, or choose another --name.")


def _spare_edits(stage: Path, earlier: dict[str, File]) -> None:
    """People tune a shader or a Godot material where it lies.

    Godot's files stay as they are while the bake has nothing new for them. Otherwise the edit is kept under a name that
    ends in ~, which engines pass over.
    """
    for name, old in earlier.items():
        if not (old.is_there and (stage / name).exists()):
            continue
        if old.is_rewritten_by_engine and file_hash(stage / name) == old.sha256:
            (stage / name).unlink()
        elif old.path.suffix in (*SHADER_SUFFIXES, ".tres") and not old.is_as_written:
            names = (f"{name}~" if number == 1 else f"{name}.{number}~" for number in itertools.count(1))
            free = next(each for each in names if not os.path.lexists(old.path.with_name(each)))
            (stage / free).write_bytes(old.path.read_bytes())


def _is_foreign(record: Path) -> bool:
    with suppress(InputError, TypeError):
        return "format" not in read_document(record)
    return False


def _committed_bake(ready: Path) -> Bake | None:
    """A record that the system will not let us read just now is not a damaged one."""
    try:
        return read_bake(ready)
    except InputError as error:
        if isinstance(cause := error.__cause__, OSError) and not isinstance(cause, FileNotFoundError):
            raise cause from None
        return None


def _finish_move(folder: Path) -> None:
    """Safe to interrupt and to run again at any point. What has no usable record is thrown away."""
    ready = beside(folder, COMMITTED)
    if not ready.is_dir():
        return
    if bake := _committed_bake(ready):
        folder.mkdir(exist_ok=True)
        kept = {folded(file.path.name): file.path.name for file in bake.files.values()}
        # Sidecars go first, so that an engine which watches the folder imports each file rightly at once.
        for sidecar in sorted(path for path in ready.iterdir() if path.name not in (RECORD_NAME, *kept.values())):
            if not (folder / sidecar.name).exists():
                move(sidecar, folder / sidecar.name)
        for name in kept.values():
            if (ready / name).exists():
                move(ready / name, folder / name)
        for name, file in _earlier_files(folder).items():
            old, new = folder / name, folder / kept.get(folded(name), RECORD_NAME)
            # Where case is ignored, a new file can answer to an old name. One that the user has edited is theirs.
            if file.is_there and not (new.exists() and old.samefile(new)) and file.is_as_written:
                old.unlink()
        move(ready / RECORD_NAME, folder / RECORD_NAME)
    shutil.rmtree(ready)
