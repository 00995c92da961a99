"""R's dates, date-times and durations, and the names of time zones."""

from __future__ import annotations

import os
import re
from datetime import timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from .wire import Vector

SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_FIXED_OFFSET = re.compile(r"<([+-])(\d\d)(\d\d)>.*")


def dates(days: Any) -> Vector:
    return Vector("double", days).having("class", ["Date"])


def instants(seconds: Any, zone: str) -> Vector:
    return Vector("double", seconds).having("class", ["POSIXct", "POSIXt"]).having("tzone", [zone])


def durations(seconds: Any) -> Vector:
    return Vector("double", seconds).having("class", ["difftime"]).having("units", ["secs"])


def seconds_per_unit(vector: Vector) -> int:
    if vector.kind == "difftime":
        return SECONDS_IN[vector.strings("units")[0]]
    return SECONDS_IN["days"] if vector.kind == "Date" else 1


def zone_of(vector: Vector) -> tzinfo:
    name = next(iter(vector.strings("tzone")), "") or _local_zone()
    if fixed := _FIXED_OFFSET.fullmatch(name):
        offset = timedelta(hours=int(fixed[2]), minutes=int(fixed[3]))
        return timezone(offset if fixed[1] == "+" else -offset)
    try:
        return timezone.utc if name == "UTC" else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return timezone.utc  # As R does with a name that it does not know.


def zone_name(zone: tzinfo | None) -> str:
    if zone is None:
        return "UTC"
    # Where zoneinfo, pytz and dateutil keep it.
    for attribute in ("key", "zone", "_filename"):
        if name := getattr(zone, attribute, None):
            return str(name).rpartition("zoneinfo/")[2]
    offset = zone.utcoffset(None)
    if not offset:
        return "UTC"
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    sign, posix_sign = "+-" if offset > timedelta() else "-+"
    return f"<{sign}{hours:02}{minutes:02}>{posix_sign}{hours:02}:{minutes:02}"


def _local_zone() -> str:
    name = os.environ.get("TZ", "").lstrip(":") or os.path.realpath("/etc/localtime")
    return name.rpartition("zoneinfo/")[2]
