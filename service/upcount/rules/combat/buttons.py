"""The parts of choices and of Next that every system shares. Players get choices too, so a label names nobody."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, TypeVar

from msgspec.structs import replace

from upcount.rules.combat.abilities import ability_of, declaration, kind_of, lacking
from upcount.rules.combat.descriptions import action_detail, uses_left
from upcount.rules.combat.landing import BonusesOf, landing_of
from upcount.rules.combat.owed import plan_owed
from upcount.rules.combat.resolving import needs_a_result, pending_rolls
from upcount.rules.combat.rolls import pending
from upcount.rules.combat.saves import save_label
from upcount.rules.fight import AnyFight, Combatant, is_attack
from upcount.rules.names import fold, some, spoken
from upcount.rules.refusal import Refused
from upcount.rules.wording import save_name, titled
from upcount_schemas.abilities import Ability
from upcount_schemas.choices import Choice, Draft, Prompt
from upcount_schemas.commands import Declare, React
from upcount_schemas.events import Declared

Aim = Literal["target", "targets"] | None
ACTIONS = "Actions"
_AIMS: dict[str, Aim] = {"one": "target", "many": "targets", "self": None}
T = TypeVar("T")


def command_of(type: str, **fields: Any) -> Draft:
    """A command for a client to send, without the fields that are at their defaults."""
    given = {name.rstrip("_"): value for name, value in fields.items() if value}
    return {"type": type, **{name: list(value) if isinstance(value, tuple) else value for name, value in given.items()}}


def declare_command(command: Declare, **changes: Any) -> Draft:
    names = ("actor", "action", "weapon", "mode", "with_", "target", "targets", "label", "secret")
    return command_of("declare", **{name: getattr(command, name) for name in names} | changes)


def button(label: str, command: Draft, group: str = ACTIONS, **more: Any) -> Choice:
    """Its id is made of what tells its command from the actor's others."""
    telling = (value for name, value in command.items() if name not in ("actor", "target", "expect"))
    id = ":".join(fold(_flat(value)) for value in telling)
    return Choice(label, command, **{"id": id, "group": group, "short": label, **more})


def _flat(value: Any) -> str:
    if isinstance(value, dict):
        return ",".join(f"{name}={inner}" for name, inner in value.items())
    return ",".join(value) if isinstance(value, list) else str(value)


def way_of(action: Declared) -> tuple[object, ...]:
    """What tells one way to act from a combatant's others, whoever the target is."""
    return action.routine or action.action, action.weapon, action.mode, action.with_


def aim_of(action: Declared) -> Aim:
    if is_attack(action):
        return "target"
    if action.ability:
        return _AIMS[action.ability.targets]
    return None if action.kind == "move" else "targets"


def candidates_for(action: Declared, likeliest: Sequence[Combatant]) -> tuple[str, ...]:
    """An attack can't pick its maker or the dead. Help goes to friends first, the fallen before the rest."""
    if is_attack(action):
        return tuple(each.id for each in likeliest if each.can_be_harmed and each.id != action.actor)
    ability = action.ability
    if ability and not ability.damage and not ability.save and (ability.heal or ability.temp_hp):
        side = next(each.side for each in likeliest if each.id == action.actor)
        likeliest = sorted(likeliest, key=lambda each: (each.side != side, each.fate == "dead", _share_left(each)))
    return tuple(each.id for each in likeliest)


def _share_left(combatant: Combatant) -> float:
    return (combatant.sheet.hp or 0) / combatant.sheet.max_hp if combatant.sheet.max_hp else 1


def described(fight: AnyFight, choice: Choice, action: Declared, bonuses_of: BonusesOf) -> Choice:
    """A choice, with what its action does."""
    ability = action.ability
    save = save_label(ability.save.stat, ability.save.dc) if ability and ability.save else None
    rolls_to_hit = ability.attack is not None if ability else action.kind == "weapon"
    detail = action_detail(fight, action, bonuses_of(fight, action, None))
    return replace(choice, detail=detail, attack=rolls_to_hit, save=save)


def declaring(fight: AnyFight, action: Declared, label: str, likeliest: Sequence[Combatant], **more: Any) -> Choice:
    """The choice to declare this, with no target yet. A weapon's other actions are variants of its plain attack."""
    name = action.routine or action.action or ""
    how = {"weapon": action.weapon, "mode": action.mode, "with_": action.with_, "sneak": action.sneak}
    command = command_of("declare", actor=action.actor, action=name, **how) | more.pop("guard", {})
    group, short = ACTIONS, titled(name)
    modifiers = [*(["Sneak"] if action.sneak else []), *(f"With {spoken(minor)}" for minor in action.with_)]
    if ability := ability_of(fight.combatants[action.actor], name) if action.ability else None:
        group, more["uses"] = _group_of(ability), uses_left(fight.combatants[action.actor], ability)
    elif action.kind == "weapon":
        group, short = (titled(action.weapon), titled(action.mode or "")) if action.weapon else ("Attacks", "Attack")
        modifiers = modifiers if name == "attack" else [titled(name), *modifiers]
    aim = more.pop("aim", aim_of(action))
    candidates = candidates_for(action, likeliest) if aim else ()
    own = group != ACTIONS
    return button(
        label, command, group, short=short, aim=aim, candidates=candidates, own=own, modifiers=tuple(modifiers), **more
    )


def _group_of(ability: Ability) -> str:
    return "React" if ability.reaction else "Spells" if kind_of(ability) == "spell" else "Abilities"


def spent_abilities(actor: Combatant) -> Iterator[Choice]:
    """They stay listed, so that it is plain what has run out."""
    for ability in actor.sheet.abilities:
        if resource := lacking(actor, ability):
            how = {"type": "react", "reaction": ability.name} if ability.reaction else {"action": ability.name}
            command = {"type": "declare", "actor": actor.id, **how}
            uses, why = uses_left(actor, ability), f"Not enough {resource}"
            yield button(titled(ability.name), command, _group_of(ability), own=True, uses=uses, unavailable=why)


def reaction_abilities(
    fight: AnyFight,
    actor: Combatant,
    likeliest: Sequence[Combatant],
    bonuses_of: BonusesOf,
    is_ready: Callable[[Ability], bool],
) -> Iterator[tuple[Ability, Choice]]:
    for ability in actor.sheet.abilities:
        if ability.reaction and is_ready(ability) and not lacking(actor, ability):
            action = declaration(fight, actor, ability, React(actor.id, ability.name))
            aim = aim_of(action)
            candidates = candidates_for(action, likeliest) if aim else ()
            trial = replace(action, target=candidates[0], targets=candidates[:1]) if candidates else action
            rolls = tuple(
                roll for roll in pending_rolls(fight, trial, bonuses_of) if not aim or ":" not in roll.purpose
            )
            command = command_of("react", actor=actor.id, reaction=ability.name)
            more = {"aim": aim, "candidates": candidates, "rolls": rolls, "uses": uses_left(actor, ability)}
            yield (
                ability,
                described(fight, button(titled(ability.name), command, "React", own=True, **more), action, bonuses_of),
            )


def resolving(
    fight: AnyFight, action: Declared, choice: Choice, likeliest: Sequence[Combatant], bonuses_of: BonusesOf
) -> Choice:
    """The choice to land this. `targets` are who is caught, and `candidates` who could be, if that may change."""
    choice = described(fight, choice, replace(action, routine=None), bonuses_of)
    many = action.ability is not None and action.ability.targets == "many"
    return replace(choice, targets=action.targets, candidates=candidates_for(action, likeliest) if many else ())


def refocusing(action: Declared, likeliest: Sequence[Combatant]) -> tuple[Aim, tuple[str, ...]]:
    """How a declared action takes new targets, and who they may be. With nobody, it can't be refocused."""
    aim = aim_of(action)
    if aim is None or not (action.targets or is_attack(action) or action.ability):
        return None, ()
    candidates = candidates_for(action, likeliest)
    return aim, candidates if aim == "targets" else tuple(id for id in candidates if id != action.target)


def save_prompt(fight: AnyFight, guard: Draft) -> Prompt | None:
    """Next rolls the saves that are owed before all else."""
    actor = next((one for one in fight.combatants.values() if one.owed), None)
    if actor is None:
        return None
    command = command_of("save", actor=actor.id) | guard
    save = actor.owed[0]
    dc = f" ({save_label(save.stat, save.dc)})" if save.stat and save.dc is not None else ""
    label = f"Roll {actor.name}'s {save_name(save)}{dc}"
    return Prompt("save", label, (command,), (actor.id,), pending(plan_owed(fight, actor)))


def end_prompt(guard: Draft) -> Prompt:
    return Prompt("end", "End the fight", (command_of("end") | guard,))


def refocus_prompt(actor: Combatant, enemies: Sequence[Combatant], guard: Draft) -> Prompt | None:
    """A routine whose target has fallen turns on the next enemy."""
    if not enemies or actor.action is None or not actor.can_act:
        return None
    command = command_of("refocus", actor=actor.id, target=enemies[0].id) | guard
    return Prompt("refocus", f"Turn {actor.name}'s {actor.action.action} on {enemies[0].name}", (command,), (actor.id,))


def at_whom(fight: AnyFight, targets: Iterable[str]) -> str:
    names = [fight.combatants[id].name for id in targets if id in fight.combatants]
    return f" on {some(names)}" if names else ""


def whose_result(fight: AnyFight, action: Declared, bonuses_of: BonusesOf) -> str:
    """A warning for the end of Next's label, where landing a spell or an ability would do nothing by itself."""
    unworked = not fight.target_lost(action) and landing_of(fight, action, bonuses_of) is None
    is_weapon = action.ability is None and action.kind == "weapon"
    return " (the result is the table's)" if unworked and needs_a_result(action) and not is_weapon else ""


def together(fight: AnyFight, actor: Combatant) -> list[Combatant]:
    """Who declares with it: the free members of its group, unless that would stir a waiter or a turncoat."""
    if actor.sheet.group is None:
        return [actor]
    free = [each for each in fight.group(actor.sheet.group) if each.can_act and each.action is None]
    apart = any(each.side != actor.side or getattr(each, "waiting", False) for each in free)
    return [actor] if apart or actor not in free else free


def tried(attempt: Callable[..., T], *arguments: Any) -> T | None:
    """What it gives, or None where the rules refuse it."""
    try:
        return attempt(*arguments)
    except Refused:
        return None
