"""The phrases that several events are told with."""

from collections.abc import Iterable, Sequence

from upcount.rules.fight import AnyFight
from upcount.rules.names import listing, spoken
from upcount_schemas.events import BaseEvent, Result, SaveResult
from upcount_schemas.values import Roll, Sender

_STATS = {"ac": "AC", "hd": "HD", "thac0": "THAC0", "to_hit": "to-hit"}
_NOUNS = {"cast": "spell", "shoot": "shot", "swift": "swift strike"}


class Narrator:
    """Lends an event the names that it needs: the combatants', as the event found them, and its sender's."""

    def __init__(self, fight: AnyFight, by: Sender) -> None:
        self._fight = fight
        self.sender = by.name or ("A player" if by.role == "player" else "GM")

    def name(self, id: str | None) -> str:
        combatant = self._fight.combatants.get(id or "")
        return "someone" if combatant is None else combatant.sheet.name

    def names(self, ids: Iterable[str]) -> str:
        return listing(map(self.name, ids))

    def moment(self, time: int) -> str:
        """`count 13`, or `round 3`."""
        return self._fight.moment_at(time).lower()

    def blow(self, actor: str | None, what: str) -> str:
        return "Something unseen" if actor is None else f"{self.name(actor)}'s {what}"

    def landing(self, blow: str, results: Sequence[Result], *, by_table: bool = False) -> str:
        """`Ann's swing hits Orc for 7`."""
        if results:
            return f"{blow} {listing([self._deed(result) + _reasons(result) for result in results])}"
        return f"{blow} is done; its result is the table's" if by_table else f"{blow} is done"

    def _deed(self, result: Result) -> str:
        target, hits = self.name(result.target), "critically hits" if result.critical else "hits"
        if result.felled:
            return f"fells {target}" + (f" with {result.damage} damage" if result.damage else "")
        if result.heal:
            return f"heals {target} for {result.heal}"
        if result.hit is False:
            return f"misses {target}" + (f" but deals {result.damage}" if result.damage else "")
        if result.damage is not None:
            return f"{hits} {target} for {result.damage}"
        if result.temp_hp:
            return f"leaves {target} with {result.temp_hp} temporary hp"
        if result.hit:
            return f"{hits} {target}"
        return f"reaches {target}" if result.save and result.save.success else f"affects {target}"


def unspoken(event: BaseEvent, narrator: Narrator) -> str:
    """The wording of an event that needs no line of its own."""
    return ""


def _reasons(result: Result) -> str:
    reasons = []
    if result.critical and result.felled:
        reasons.append("a critical hit")
    if result.save:
        reasons.append(save_outcome(result.save))
    if result.why:
        reasons.append(result.why)
    return f" ({'; '.join(reasons)})" if reasons else ""


def save_outcome(save: SaveResult) -> str:
    """`save failed with 9 against 15`."""
    if save.resisted:
        return "saved by legendary resistance"
    return ("save made" if save.success else "save failed") + save_figures(save)


def save_figures(save: SaveResult) -> str:
    if save.total is None:
        return ""
    return f" with {save.total}" + ("" if save.needed is None else f" against {save.needed}")


def action_noun(action: str | None) -> str:
    return _NOUNS.get(action, spoken(action)) if action else "secret action"


def field_name(name: str) -> str:
    return _STATS.get(name, spoken(name))


def faces(rolls: Iterable[Roll]) -> str:
    return ", ".join(str(face) for roll in rolls for face in roll.faces)


def rolls_and(rolls: Iterable[Roll]) -> str:
    """` rolls 3, 5 and`, to go between a name and what came of its dice."""
    shown = faces(rolls)
    return f" rolls {shown} and" if shown else ""
