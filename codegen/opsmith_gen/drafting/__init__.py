"""Drafts declarations for a module, or for torch operators, that exist already."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ..diagnostics import Problem
from ..existing import docstrings, files, reading
from ..verify.findings import Options
from ..verify.outside import MEMORY
from ..verify.process import Worker, WorkerLostError
from . import from_interface, from_torch
from .draft import Draft


def draft(module: str, namespace: str, folder: Path | None, stubs: Path | None) -> Draft:
    """A worker imports the module, and calls nothing in it."""
    with TemporaryDirectory(prefix="opsmith-import-") as scratch:
        prelude = "import torch" if namespace else ""
        worker = Worker(
            module or "torch", Options(folder, 0, 60), prelude, Path(scratch), MEMORY * 16
        )
        try:
            location = worker.start()
            if namespace:
                reply = worker.ask("schemas", is_import=True, namespace=namespace)
            elif (found := files.find(module, location, stubs)).has_stubs:
                return from_interface.draft(reading.read(module, found.files))
            else:
                reply = worker.ask("outline", is_import=True, name=module)
        except WorkerLostError as lost:
            reply = {"trouble": lost.detail}
        finally:
            worker.stop()
    if "trouble" in reply:
        raise Problem(
            f"cannot read `{module or namespace}`: {reply['trouble']}", "try to import it"
        )
    if namespace:
        return from_torch.draft(namespace, reply["schemas"])
    return from_interface.draft(reading.read(module, docstrings.stubs(reply)))
