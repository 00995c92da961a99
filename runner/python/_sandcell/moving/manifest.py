"""What the copy tells the fresh worker, beside the parcels."""

from __future__ import annotations

import pickle
from typing import NamedTuple

from .surroundings import Surroundings

# Two parcels that are no variables. They come last, in this order.
RANDOM, TABLES = "the random state", "the SQL tables"


class Manifest(NamedTuple):
    reason: str
    remarks: list[str]
    surroundings: Surroundings
    parcels: dict[str, int]  # The numbers of those that were written, by name.
    left: list[str]


def write(manifest: Manifest, directory: str) -> None:
    with open(f"{directory}/manifest", "wb") as file:
        pickle.dump(manifest, file)


def read(directory: str) -> Manifest:
    with open(f"{directory}/manifest", "rb") as file:
        manifest: Manifest = pickle.load(file)
    return manifest
