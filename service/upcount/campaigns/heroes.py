"""Taking heroes into a fight and out again. The rules of a fight also check and apply every edit of a hero."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import asdict, replace

from upcount.campaigns.events import HeroRecord
from upcount.encounters.rejection import Rejection
from upcount.rules import history
from upcount.rules.fight import DEFAULT_PARTY, AnyFight
from upcount.rules.play import Played, StepRefused, play
from upcount.rules.systems import system_of
from upcount_schemas.campaigns import LastingCondition
from upcount_schemas.commands import AddCondition, Command, Defeat
from upcount_schemas.events import FateChanged
from upcount_schemas.sheets import NewCombatant, Sheet
from upcount_schemas.state import Combatant


def records_in(fight: AnyFight, ids: Collection[str]) -> dict[str, HeroRecord]:
    return {one.id: _record_of(one) for one in system_of(fight.ruleset).state(fight).combatants if one.id in ids}


def between_fights(hero: HeroRecord, was: Sheet) -> HeroRecord:
    """Where a hero stood in one fight, and who could see it there, means nothing in the next."""
    sheet = replace(
        hero.sheet, side=was.side, hidden=was.hidden, group=was.group, open_stats=was.open_stats, opponent=None
    )
    return replace(hero, sheet=sheet)


def party_side(heroes: Mapping[str, HeroRecord]) -> str:
    sides = Counter(hero.sheet.side for hero in heroes.values())
    return sides.most_common(1)[0][0] if sides else DEFAULT_PARTY


def as_combatant(id: str, hero: HeroRecord) -> NewCombatant:
    return NewCombatant(**asdict(hero.sheet), id=id)


def condition_commands(id: str, hero: HeroRecord) -> list[Command]:
    commands: list[Command] = []
    for condition in hero.conditions:
        keys: dict[str, Any] = asdict(condition.effects) if condition.effects else {}
        keys["modifiers"] = condition.modifiers or keys.get("modifiers")
        commands.append(AddCondition(target=id, name=condition.name, repeat_save=condition.repeat_save, **keys))
    return commands


def with_their_injuries(created: Played, heroes: Mapping[str, HeroRecord]) -> Played:
    """Add to a new fight what its heroes' sheets don't say: their conditions, and who is down."""
    commands = [command for id, hero in heroes.items() for command in condition_commands(id, hero)]
    commands += (Defeat(id) for id, hero in heroes.items() if hero.defeated and not created.fight.find(id).defeated)
    played = apply(created.fight, commands)
    for id, hero in heroes.items():
        one = played.fight.find(id)
        differs = (one.fate, one.successes, one.failures) != (hero.fate, hero.death_successes, hero.death_failures)
        if hero.defeated and hero.fate and differs:
            played.events.append(FateChanged(id, hero.fate, hero.death_successes, hero.death_failures))
            history.evolve(played.fight, played.events[-1])
    return Played(played.fight, created.draws, [*created.events, *played.events])


def apply(fight: AnyFight, commands: list[Command]) -> Played:
    """Play commands as part of a fight's first step."""
    try:
        return play(fight.copy(), commands, step=1, source=None, draws=0)
    except StepRefused as refused:
        raise Rejection(refused.skip.refusal.code, refused.skip.refusal.detail) from None


def _record_of(one: Combatant) -> HeroRecord:
    assert one.sheet is not None
    lasting = tuple(
        LastingCondition(condition.name, condition.modifiers, condition.effects, condition.repeat_save)
        for condition in one.conditions
        if condition.until is None and condition.source is None
    )
    return HeroRecord(one.sheet, lasting, one.defeated, one.fate, one.death_successes or 0, one.death_failures or 0)
