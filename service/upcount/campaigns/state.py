"""A campaign as its own log has it, and how each event changes that."""

import hashlib
from typing import Self, assert_never, get_args

from msgspec import Struct, field
from msgspec.structs import replace

from upcount.campaigns import events
from upcount.campaigns.events import CampaignSettings, CampaignStep, Event, FightFigures, value_of
from upcount.log.entries import Entry
from upcount_schemas.campaigns import Section


class FightRecord(Struct, frozen=True):
    """A fight has its `heroes` until it is `settled`.

    `received` has a hash of each as the fight got it, and `returned` as the fight left it. `changed` lists those whose
    two differ, as of the campaign's `settled_version`.
    """

    id: str
    name: str
    opened_at: str
    opened_version: int
    heroes: tuple[str, ...]
    plan: str | None
    predecessor: str | None
    latecomers: tuple[str, ...] = ()
    settled: bool = False
    deleted: bool = False
    received: dict[str, bytes] = {}
    returned: dict[str, bytes] = {}
    changed: tuple[str, ...] = ()
    settled_version: int = 0
    figures: dict[str, FightFigures] = {}
    others: tuple[str, ...] = ()


class CampaignData(Struct):
    """Whoever evolves one owns a `copy()` of it. One that has been handed on is never changed again.

    `sections` holds each hero, monster, ability and plan as JSON, which is far smaller than structs would be.
    `unsettled` lists the fights that have heroes, oldest first.
    """

    settings: CampaignSettings = CampaignSettings("", "")
    version: int = 0
    head: str = ""
    created_at: str = ""
    deleted: bool = False
    sections: dict[Section, dict[str, bytes]] = field(default_factory=lambda: {name: {} for name in get_args(Section)})
    fights: dict[str, FightRecord] = {}
    unsettled: tuple[str, ...] = ()
    saved_bytes: int = 0
    log_bytes: int = 0
    monsters_revision: int = 0

    @property
    def party(self) -> dict[str, bytes]:
        """Each hero as it last was outside a fight."""
        return self.sections["party"]

    def copy(self) -> Self:
        sections = {name: section.copy() for name, section in self.sections.items()}
        return replace(self, sections=sections, fights=self.fights.copy())

    def fight_of(self, hero: str) -> FightRecord | None:
        return next((self.fights[id] for id in self.unsettled if hero in self.fights[id].heroes), None)

    def fought_since(self, hero: str, version: int) -> FightRecord | None:
        """A later fight that changed this hero. Its figures alone can't tell, as a rest may have put them back."""
        later = (fight for fight in reversed(self.fights.values()) if fight.settled_version > version)
        return next((fight for fight in later if hero in fight.changed), None)

    def listed_fights(self) -> list[FightRecord]:
        return [fight for fight in self.fights.values() if not fight.deleted]

    def apply(self, step: CampaignStep, entry: Entry) -> None:
        for event in step.events:
            self.evolve(event, step.at)
        self.close_step(entry)

    def close_step(self, entry: Entry) -> None:
        self.head = entry.hash
        self.log_bytes += len(entry.step)

    def evolve(self, event: Event, at: str) -> None:
        self.version += 1
        match event:
            case events.Created():
                self.settings, self.created_at = event.settings, at
            case events.Configured():
                self.settings = event.settings
            case events.Saved():
                self._store(event.section, event.key, value_of(event.value))
            case events.FightOpened(encounter=id):
                self.fights[id] = FightRecord(
                    id, event.name, at, self.version, event.heroes, event.plan, event.predecessor
                )
                self._update(id, received=self._hashes(event.heroes))
                self.unsettled += (id,)
            case events.HeroesJoined(encounter=id):
                fight = self.fights[id]
                self._update(id, heroes=fight.heroes + event.heroes, latecomers=fight.latecomers + event.heroes)
                self._update(id, received=fight.received | self._hashes(event.heroes))
            case events.FightSettled(encounter=id):
                for key, hero in event.heroes.items():
                    self._store("party", key, bytes(hero))
                returned = self._hashes(self.fights[id].heroes)
                changed = tuple(key for key, hashed in returned.items() if hashed != self.fights[id].received[key])
                self._update(id, changed=changed, settled_version=self.version)
                self._update(id, settled=True, returned=returned, figures=event.figures, others=event.others)
                self.unsettled = tuple(other for other in self.unsettled if other != id)
            case events.FightReopened(encounter=id):
                if self.fights[id].settled:
                    self._update(id, settled=False)
                    self.unsettled += (id,)
            case events.FightDeleted(encounter=id):
                self._update(id, deleted=True, received={}, returned={}, figures={}, others=())
            case events.Deleted() | events.Restored():
                self.deleted = isinstance(event, events.Deleted)
            case events.Imported(encounters=ids):
                self.created_at = at
                kept = (fight for fight in self.fights.values() if fight.id in ids)
                self.fights = {ids[fight.id]: replace(fight, id=ids[fight.id], predecessor=None) for fight in kept}
                self.unsettled = tuple(ids[id] for id in self.unsettled if id in ids)
            case events.Rested() | events.MonstersImported() | events.Reverted():
                pass
            case _:
                assert_never(event)

    def _store(self, section: Section, key: str, value: bytes | None) -> None:
        items = self.sections[section]
        if section != "party":
            self.saved_bytes += len(value or b"") - len(items.get(key, b""))
        if section == "monsters":
            self.monsters_revision = self.version
        if value is None:
            del items[key]
        else:
            items[key] = value

    def _hashes(self, heroes: tuple[str, ...]) -> dict[str, bytes]:
        return {key: hash_of(self.party[key]) for key in heroes}

    def _update(self, id: str, **changes: object) -> None:
        self.fights[id] = replace(self.fights[id], **changes)


def hash_of(value: bytes) -> bytes:
    return hashlib.sha256(value).digest()[:16]
