"""Upcount's async client. What it sends and receives are the structs of `upcount_schemas`."""

from upcount_client.campaign import Campaign
from upcount_client.client import Upcount
from upcount_client.encounter import Encounter
from upcount_client.errors import (
    Conflict,
    Forbidden,
    InvalidRequest,
    NotFound,
    RateLimited,
    Refused,
    Unauthorized,
    Unavailable,
    Unreachable,
    UpcountError,
)
from upcount_client.stream import Stream, Update, ViewUpdate
from upcount_client.transport import new_key

__all__ = [
    "Campaign",
    "Conflict",
    "Encounter",
    "Forbidden",
    "InvalidRequest",
    "NotFound",
    "RateLimited",
    "Refused",
    "Stream",
    "Unauthorized",
    "Unavailable",
    "Unreachable",
    "Upcount",
    "UpcountError",
    "Update",
    "ViewUpdate",
    "new_key",
]
