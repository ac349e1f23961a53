"""Who is in the fight, and what their sheets say."""

from collections.abc import Collection, Container, Generator, Iterable
from itertools import count, islice
from typing import Any

from msgspec import UNSET, json
from msgspec.structs import asdict, fields, replace

from upcount.rules.combat import concentration, weapons
from upcount.rules.combat.health import fall
from upcount.rules.combat.hit_dice import check_one_monster
from upcount.rules.dice import Dice, parse
from upcount.rules.fight import AnyFight, C, Combatant, Fight, is_read
from upcount.rules.names import has, slug, spelling
from upcount.rules.refusal import Refused, within
from upcount.rules.system import Events
from upcount_schemas.commands import Configure, Edit, Leave
from upcount_schemas.events import Configured, Edited, Event, Joined, Left, Revived
from upcount_schemas.sheets import ABOUT, NewCombatant, Sheet
from upcount_schemas.stored import to_stored
from upcount_schemas.values import MAX_COMBATANTS, MAX_ITEMS, MAX_NAME, MAX_NUMBER, MAX_SHEET_BYTES

_BLANK = asdict(Sheet("", ""))
_WRITTEN = {field.name: field.encode_name for field in fields(Sheet)}
_STEM = MAX_NAME - len("-1000000")


def join(
    fight: Fight[C, Any], new: NewCombatant, dice: Dice | None, reserved: Collection[str] = ()
) -> Generator[Event, None, list[C]]:
    """Add a combatant or a group, and return its members. With no dice, `hp_roll` gives its average.

    An id that is made from a name avoids those `reserved` for combatants yet to join.
    """
    if len(fight.combatants) + new.quantity > MAX_COMBATANTS:
        raise Refused("limit_exceeded", f"That is past the limit of {MAX_COMBATANTS} combatants in a fight.")
    sheet = _completed(fight, to_stored(new, Sheet))
    with within(f"{sheet.name}'s `hp_roll`"):
        rolled = parse(sheet.hp_roll) if sheet.hp_roll is not None else None
    if sheet.hp is None:
        sheet = replace(sheet, hp=sheet.max_hp)
    _check_hit_dice(fight, sheet)
    taken = {*fight.combatants, *fight.departed, *reserved}
    members = _members(new, sheet, taken, names={other.name for other in fight.combatants.values()})
    for id, _ in members:
        if id in fight.combatants:
            raise Refused("duplicate_id", f'The id "{id}" is taken by {fight.combatants[id].name}.')
    for id, own in members:
        if own.hp is None and rolled is not None:
            hp = min(max(1, dice.roll(f"hp:{id}", rolled).total if dice else int(rolled.mean)), MAX_NUMBER)
            own = replace(own, hp=hp, max_hp=hp)
        yield Joined(id, fight.complete(own), dice.take() if dice else ())
        if own.hp == 0:
            yield from fall(fight, id, "hit_points")
    return [fight.combatants[id] for id, _ in members]


def hp_purposes(members: Iterable[Combatant]) -> list[str]:
    return [f"hp:{member.id}" for member in members if member.sheet.hp_roll is not None]


def explicit_ids(new: NewCombatant) -> list[str]:
    """The ids that it asks for by name."""
    return [id for id, _ in _members(new, new, taken=(), names=())] if new.id else []


def edit(fight: AnyFight, command: Edit, dice: Dice) -> Events:
    actor = fight.find(command.actor)
    changes: dict[str, Any] = {
        name: _BLANK[name] if value is None else value
        for name, value in asdict(command.changes).items()
        if value is not UNSET
    }
    if actor.sheet.max_hp and (changes.get("hp") or 0) > actor.sheet.max_hp:
        changes.setdefault("max_hp", changes["hp"])  # often it was only ever a copy of the `hp` being corrected
    was = actor.sheet
    if was.hp is None and changes.get("max_hp"):
        changes.setdefault("hp", changes["max_hp"])
    if command.changes.max_hp == 0 and changes.get("hp", was.hp):
        raise Refused("bad_sheet", f"{actor.name}'s `max_hp` can't be 0. To make it fall, set `hp` to 0.")
    if "side" in changes and was.open_stats == fight.is_party(was.side):
        changes.setdefault("open_stats", None)  # it had its old side's default
    sheet = _completed(fight, to_stored(replace(was, **changes), Sheet))
    changed = tuple(written for name, written in _WRITTEN.items() if getattr(was, name) != getattr(sheet, name))
    if not changed:
        return
    if "hd" in changed:
        _check_hit_dice(fight, sheet)
    yield Edited(actor.id, sheet, changed)
    if sheet.hp == 0 and was.hp != 0:
        yield from fall(fight, actor.id, "hit_points")
    elif actor.defeated and (sheet.hp or 0) > (was.hp or 0):
        yield Revived(actor.id)


def configure(fight: AnyFight, command: Configure, dice: Dice) -> Events:
    """Whoever has its side's default for `open_stats` follows a change of party."""
    party = command.party and (spelling(command.party, fight.sides) or command.party)
    changed = Configured(
        party if party and not fight.is_party(party) else None,
        command.table_dice if command.table_dice != fight.table_dice else None,
        command.player_upkeep if command.player_upkeep != fight.player_upkeep else None,
    )
    if changed == Configured():
        return
    following = [one for one in fight.combatants.values() if one.sheet.open_stats == fight.is_party(one.side)]
    yield changed
    for one in following:
        if one.sheet.open_stats != fight.is_party(one.side):
            yield Edited(one.id, replace(one.sheet, open_stats=not one.sheet.open_stats), ("open_stats",))


def leave(fight: AnyFight, command: Leave, dice: Dice) -> Events:
    yield from concentration.end(fight, fight.find(command.actor).id)
    sources = [condition.source for condition in fight.combatants[command.actor].conditions]
    yield Left(command.actor)
    yield from concentration.end_if_spent(fight, sources)


def _check_hit_dice(fight: AnyFight, sheet: Sheet) -> None:
    if is_read(fight.ruleset, ABOUT["hd"]):
        with within(f"{sheet.name}'s sheet"):
            check_one_monster(sheet)


def _completed(fight: AnyFight, sheet: Sheet) -> Sheet:
    """Fill in what a sheet leaves to its defaults. `Party` joins a side that is already spelt `party`."""
    with within(f"{sheet.name}'s weapons"):
        sheet = replace(sheet, weapons=tuple(weapons.in_full(fight, weapon) for weapon in sheet.weapons))
    full = {name: refill.to for name, refill in sheet.refills.items() if not has(sheet.resources, name)}
    sheet = replace(sheet, resources=sheet.resources | full)
    if len(sheet.resources) > MAX_ITEMS:
        raise Refused("limit_exceeded", f"{sheet.name} is past the limit of {MAX_ITEMS} resources.")
    if len(json.encode(sheet)) > MAX_SHEET_BYTES:
        raise Refused("limit_exceeded", f"{sheet.name} is past the limit of {MAX_SHEET_BYTES // 1024} kB for a sheet.")
    max_hp = sheet.max_hp or sheet.hp or None
    return replace(
        sheet,
        side=spelling(sheet.side, (other.side for other in fight.combatants.values())) or sheet.side,
        hp=sheet.hp and max_hp and min(sheet.hp, max_hp),
        max_hp=max_hp,
        open_stats=fight.is_party(sheet.side) if sheet.open_stats is None else sheet.open_stats,
    )


def _members(new: NewCombatant, sheet: Sheet, taken: Container[str], names: Container[str]) -> list[tuple[str, Sheet]]:
    """Each member's id and sheet. A second wolf is numbered, unless it was given an id of its own."""
    stem = (new.id or slug(new.name) or "combatant")[:_STEM]
    if new.quantity == 1:
        free = (id for id in (f"{stem}-{n}" if n > 1 else stem for n in count(1)) if id not in taken)
        id = new.id or next(free)
        if not new.id and id != stem and sheet.name in names:
            sheet = replace(sheet, name=f"{sheet.name[:_STEM]} {id.rpartition('-')[2]}")
        return [(id, sheet)]
    # More goblins carry on from the last goblin's number.
    numbers = islice((n for n in count(1) if new.id or f"{stem}-{n}" not in taken), new.quantity)
    return [
        (f"{stem}-{n}", replace(sheet, name=f"{sheet.name[:_STEM]} {n}", group=sheet.group or stem)) for n in numbers
    ]
