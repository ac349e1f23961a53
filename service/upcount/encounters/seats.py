"""Who sits at an encounter. Tokens are kept as hashes, beside the log and never in it."""

import hashlib
import hmac
from collections.abc import Iterable
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from upcount.encounters.rejection import Rejection
from upcount_schemas.tokens import ListedSeat, Seat
from upcount_schemas.values import Role, Sender

ADMIN = Seat("admin", "admin", None, ())
_PREFIX = "upc"


class Caller(Struct, frozen=True):
    """Whoever holds a bearer token, not yet checked against any encounter."""

    token: str
    digest: str
    is_admin: bool

    def derive(self, *parts: str) -> str:
        """A secret that only this caller can work out. A repeated request gets the same one, and it isn't stored."""
        return hmac.new(_bytes(self.token), _bytes("\n".join(parts)), "sha256").hexdigest()


class Grant(Struct, frozen=True, gc=False, omit_defaults=True):
    """A storage format: whom a token has its rights from.

    `makers` has the id of the token that made it, and of every token that this maker had its own rights from. Where
    it was made a GM only later, `promoters` has the same for whoever did that, and `former_role` what it was before.
    """

    made_by: Sender | None = None
    makers: tuple[str, ...] = ()
    promoters: tuple[str, ...] = ()
    former_role: Role = "spectator"


class Seating(Struct, frozen=True, omit_defaults=True):
    """A storage format. `seats` is keyed by token hash, and `grants` by seat id.

    `evening` lists the other encounters that share these tokens. `forks` lists those that are linked to this one by a
    fork, in either direction.

    A fight of a `campaign` has a copy of the campaign's seats: `inherited` lists their ids, and `copied` says which
    state of the campaign they are from. The campaign changes `fence` to make any step that is on its way fail, and
    sets `closed` before it deletes the fight. `linked_campaigns` list this fight among their own `forks`, because the
    fight through which they reached it was deleted.
    """

    seats: dict[str, Seat] = {}
    evening: tuple[str, ...] = ()
    grants: dict[str, Grant] = {}
    forks: tuple[str, ...] = ()
    campaign: str | None = None
    inherited: tuple[str, ...] = ()
    copied: str = ""
    fence: str = ""
    closed: bool = False
    linked_campaigns: tuple[str, ...] = ()

    @property
    def related(self) -> tuple[str, ...]:
        return (*self.evening, *self.forks)

    def seat_of(self, caller: Caller) -> Seat:
        seat = ADMIN if caller.is_admin else self.seats.get(caller.digest)
        if seat is None:
            raise Rejection("unauthorized", "This token doesn't open this encounter. It may have been revoked.")
        return seat

    def hash_of(self, token_id: str) -> str:
        for hashed, seat in self.seats.items():
            if seat.id == token_id:
                return hashed
        raise Rejection("not_found", "There is no token with that id here.")

    def is_gm(self, caller: Caller) -> bool:
        return caller.is_admin or (caller.digest in self.seats and self.seats[caller.digest].role == "gm")

    def grant_by(self, caller: Caller) -> Grant:
        """The grant of a token that this caller makes. Only a GM can make one."""
        seat = self.seat_of(caller)
        if not self.is_gm(caller):
            raise Rejection("forbidden", "Only the GM can do this.")
        own = self._grant_of(seat)
        return Grant(sender_of(seat), tuple(dict.fromkeys((seat.id, *own.makers, *own.promoters))))

    def listing(self) -> tuple[ListedSeat, ...]:
        return tuple(ListedSeat(**asdict(seat), made_by=self._grant_of(seat).made_by) for seat in self.seats.values())

    def with_seat(self, hashed: str, seat: Seat, grant: Grant | None) -> Self:
        return replace(self, seats={**self.seats, hashed: seat}, grants={**self.grants, seat.id: grant or Grant()})

    def without_seat(self, hashed: str) -> Self:
        return self._with_seats({other: seat for other, seat in self.seats.items() if other != hashed})

    def edited(self, hashed: str, **fields: object) -> Self:
        seat = self.seats.get(hashed)
        return self if seat is None else replace(self, seats={**self.seats, hashed: replace(seat, **fields)})

    def promoted(self, hashed: str, by: Grant) -> Self:
        seat = self.seats.get(hashed)
        if seat is None or seat.role == "gm":
            return self
        grant = replace(self._grant_of(seat), promoters=by.makers, former_role=seat.role)
        return self.with_seat(hashed, replace(seat, role="gm"), grant)

    def without_grants(self, token_id: str) -> Self:
        """Revoke the GMs that this token made, and demote those that it promoted. Players and spectators stay."""
        seats = {}
        for hashed, seat in self.seats.items():
            grant = self._grant_of(seat)
            if seat.role == "gm" and token_id in grant.makers:
                continue
            demoted = seat.role == "gm" and token_id in grant.promoters
            seats[hashed] = replace(seat, role=grant.former_role) if demoted else seat
        return self._with_seats(seats)

    def with_forks(self, ids: Iterable[str]) -> Self:
        return replace(self, forks=tuple(dict.fromkeys((*self.forks, *ids))))

    def without_link(self, id: str) -> Self:
        evening = tuple(other for other in self.evening if other != id)
        return replace(self, evening=evening, forks=tuple(other for other in self.forks if other != id))

    def encode(self) -> bytes:
        return msgspec.json.encode(self)

    def _grant_of(self, seat: Seat) -> Grant:
        """A seat that Upcount 1.0 stored has no grant, and so depends on no other token."""
        return self.grants.get(seat.id, Grant())

    def _with_seats(self, seats: dict[str, Seat]) -> Self:
        ids = {seat.id for seat in seats.values()}
        return replace(self, seats=seats, grants={id: grant for id, grant in self.grants.items() if id in ids})


def sender_of(seat: Seat) -> Sender:
    return Sender(seat.id, seat.role, seat.name)


BY_ADMIN = Grant(sender_of(ADMIN))


def digest(token: str) -> str:
    return hashlib.sha256(_bytes(token)).hexdigest()


def make_token(issuer: str, secret: str) -> str:
    return f"{_PREFIX}_{issuer}_{secret[:40]}"


def issuer_of(token: str) -> str | None:
    """The encounter or campaign that a token says it was made for."""
    parts = token.split("_")
    return parts[1] if len(parts) == 3 and parts[0] == _PREFIX else None


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
