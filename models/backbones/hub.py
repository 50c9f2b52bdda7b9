"""Finding a model's files. Once they are cached, the network is never asked."""

import logging
import sys
from importlib import import_module
from pathlib import Path

from huggingface_hub import constants, snapshot_download
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError

from models.errors import UserError

# No pickles, no code, and no exports for other runtimes.
WANTED = ["*.json", "*.jinja", "*.txt", "*.model", "*.safetensors"]

# Mirrors set this variable to years, to mean no limit. httpcore2 2.19 overflows at 25 days.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 24 * 60 * 60)


def locate(name: str) -> Path:
    """The folder that holds a model, given as a folder or a hub id; downloads it the first time."""
    if Path(name).is_dir():
        return Path(name)
    try:
        try:
            return Path(snapshot_download(name, allow_patterns=WANTED, local_files_only=True))
        except LocalEntryNotFoundError:
            return Path(snapshot_download(name, allow_patterns=WANTED))
    except HFValidationError as error:
        raise UserError(f"the model {name} is neither a folder nor a hub id") from error
    except OSError as error:
        cause = str(error).splitlines()[0] if str(error).strip() else type(error).__name__
        raise UserError(
            f"the model {name} is not on this machine and can't be downloaded: {cause}"
        ) from error


def import_bitsandbytes_offline() -> None:
    """Import bitsandbytes before peft does, with its way to the hub barred.

    On a processor with bfloat16 it asks the hub for a compiled kernel at every import. Without the
    `kernels` package it uses its own, so that package is hidden meanwhile.
    """
    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)
    kernels = import_module("kernels")
    sys.modules["kernels"] = None  # type: ignore[assignment]
    try:
        import_module("bitsandbytes")
    finally:
        sys.modules["kernels"] = kernels
