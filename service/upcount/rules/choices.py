"""What could be done next in a fight, as the GM would be offered it."""

from upcount.rules.combat import buttons
from upcount.rules.combat.controls import controls
from upcount.rules.fight import AnyFight
from upcount.rules.systems import system_of
from upcount_schemas.choices import Choice, Prompt


def next_step(fight: AnyFight) -> Prompt | None:
    system = system_of(fight.ruleset)
    if fight.status == "setup":
        return Prompt("start", "Roll initiative", ({"type": "start"},), rolls=tuple(system.starting_rolls(fight)))
    return system.prompt(fight) if fight.status == "running" else None


def choices_of(fight: AnyFight, id: str) -> tuple[Choice, ...]:
    """What a combatant may do, its own abilities and weapons first."""
    actor = fight.find(id)
    return tuple(system_of(fight.ruleset).choices(fight, actor.id)) if fight.status == "running" else ()


def most_choices(fight: AnyFight) -> int:
    """A quick estimate of how many actions the best armed combatant has, with each weapon and mode."""
    listed, actions = getattr(fight.ruleset, "weapons", {}), getattr(fight.ruleset, "actions", {})
    modes_of = {name: len(weapon.modes) for name, weapon in listed.items()}
    at_most = max(modes_of.values(), default=1)
    modes = [
        sum([modes_of.get(one, at_most) if isinstance(one, str) else len(one.modes) for one in armed.sheet.weapons])
        for armed in fight.combatants.values()
    ]
    with_a_weapon = sum([rule.kind == "weapon" or rule.minor for rule in actions.values()])
    return len(actions) + max(modes, default=0) * max(1, with_a_weapon)


def controls_of(fight: AnyFight, id: str) -> tuple[Choice, ...]:
    """What may be done to a combatant."""
    actor = fight.find(id)
    if fight.status == "ended":
        return ()
    return (*controls(fight, actor), *system_of(fight.ruleset).controls(fight, id))


def declares_with(fight: AnyFight, id: str) -> tuple[str | None, tuple[str, ...]]:
    """Its group and the members that declare with it. There are none where it declares alone."""
    actor = fight.find(id)
    members = buttons.together(fight, actor) if fight.status == "running" else []
    return (actor.sheet.group, tuple(member.id for member in members)) if len(members) > 1 else (None, ())
