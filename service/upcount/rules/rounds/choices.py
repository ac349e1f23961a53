"""The GM's Next button and each combatant's action buttons, in rounds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from upcount.rules.combat import buttons, weapons
from upcount.rules.combat.abilities import ability_of
from upcount.rules.combat.buttons import button, command_of, tried, way_of
from upcount.rules.combat.habits import enemies_in_sight, usable_abilities, usual_ability
from upcount.rules.combat.resolving import pending_rolls
from upcount.rules.fight import Combatant, is_attack
from upcount.rules.names import spoken
from upcount.rules.rounds.fight import AnyRoundsFight
from upcount.rules.rounds.rules import Rounds
from upcount.rules.rounds.turns import can_react, declaration
from upcount.rules.wording import titled
from upcount_schemas.choices import Ask, Choice, Draft, PendingRoll, Prompt
from upcount_schemas.commands import Declare
from upcount_schemas.events import Declared


def prompt(rules: Rounds, fight: AnyRoundsFight) -> Prompt:
    now = guard(fight)
    if owed := buttons.save_prompt(fight, now):
        return owed
    if fight.decided:
        return buttons.end_prompt(now)
    advance = ({"type": "advance", **now},)
    if fight.turn is None:
        return Prompt("advance", f"Begin round {fight.round + 1}", advance, rolls=_round_rolls(rules, fight))
    actor = fight.combatants[fight.turn]
    enemies = enemies_in_sight(actor, rules.likely_targets(fight, actor))
    if action := actor.action:
        lost = action.routine is not None and fight.target_lost(action)
        return (buttons.refocus_prompt(actor, enemies, now) if lost else None) or _resolve(rules, fight, action)
    if not enemies or not actor.can_act:
        return Prompt("advance", f"Pass {actor.name}'s turn", advance, (actor.id,), _round_rolls(rules, fight))
    command = usual(fight, actor, enemies)
    action = declaration(fight, actor, command)
    commands = (buttons.declare_command(command) | now, _resolve_command(action))
    if action.ability:
        label = f"{actor.name}: {action.routine or action.action}{buttons.at_whom(fight, action.targets)}"
    else:
        label = f"{actor.name} attacks {enemies[0].name}"
    label += buttons.whose_result(fight, action, rules.bonuses)
    return Prompt("resolve", label, commands, (actor.id,), _rolls(rules, fight, action), volley=_volley(fight, actor))


def _volley(fight: AnyRoundsFight, actor: Combatant) -> tuple[str, ...]:
    """The actor and those of its group whose turns come straight after, if there are any."""
    group = actor.sheet.group
    coming = (fight.combatants[id] for id in fight.order[fight.begun :] if fight.combatants[id].can_act)
    others = takewhile(lambda each: group is not None and each.sheet.group == group, coming)
    ids = (actor.id, *(each.id for each in others))
    return ids if len(ids) > 1 else ()


def usual(fight: AnyRoundsFight, actor: Combatant, enemies: Sequence[Combatant]) -> Declare:
    """Its likeliest ability, else its last weapon again, else a plain attack."""
    last, target = actor.last_attack, enemies[0].id
    again = Declare("attack", actor.id, target=target, weapon=last.weapon, mode=last.mode) if last else None
    likely = filter(None, (usual_ability(actor, enemies), again, Declare("attack", actor.id, target=target)))
    return next((one for one in likely if tried(declaration, fight, actor, one)), Declare("other", actor.id))


def _resolve(rules: Rounds, fight: AnyRoundsFight, action: Declared) -> Prompt:
    actor = fight.combatants[action.actor]
    aimed = is_attack(action) or action.ability is not None
    whom = buttons.at_whom(fight, action.targets) if aimed and not fight.target_lost(action) else ""
    what = action.label or _deed(action)
    label = f"Resolve {actor.name}'s {what}{whom}{buttons.whose_result(fight, action, rules.bonuses)}"
    command = _resolve_command(action) | guard(fight)
    return Prompt("resolve", label, (command,), (actor.id,), _rolls(rules, fight, action), volley=_volley(fight, actor))


def _resolve_command(action: Declared) -> Draft:
    return command_of("resolve", actor=action.actor, all_strikes=bool(action.strikes))


def _rolls(rules: Rounds, fight: AnyRoundsFight, action: Declared) -> tuple[PendingRoll, ...]:
    own = pending_rolls(fight, action, rules.bonuses)
    return own if action.strikes else own + _round_rolls(rules, fight)


def _round_rolls(rules: Rounds, fight: AnyRoundsFight) -> tuple[PendingRoll, ...]:
    """The next round's, if the end of this turn would begin it."""
    last = not any(fight.combatants[id].can_act for id in fight.order[fight.begun :])
    return tuple(rules.round_rolls(fight)) if last else ()


def choices(rules: Rounds, fight: AnyRoundsFight, id: str) -> Iterator[Choice]:
    actor = fight.find(id)
    if not actor.can_act:
        return
    likeliest, on_turn = rules.likely_targets(fight, actor), fight.turn == id
    if actor.action is None:
        yield from _declaring(rules, fight, actor, likeliest)
    else:
        if on_turn:
            yield from _resolving(rules, fight, actor.action, likeliest)
            yield from rules.before_resolving(fight, id)
        aim, candidates = buttons.refocusing(actor.action, likeliest)
        if candidates:
            more = {"aim": aim, "candidates": candidates, "targets": actor.action.targets}
            yield button("Refocus", command_of("refocus", actor=id), "Refocus", **more)
        yield button("Cancel", command_of("cancel", actor=id))
    if on_turn:
        yield button("Pass", {"type": "advance", **guard(fight)}, rolls=_round_rolls(rules, fight))
    ready = buttons.reaction_abilities(fight, actor, likeliest, rules.bonuses, lambda one: can_react(fight, actor, one))
    yield from (choice for _, choice in ready)


def controls(own: Callable[[Any, str], Iterable[Choice]], fight: AnyRoundsFight, id: str) -> Iterator[Choice]:
    actor = fight.combatants[id]
    if fight.status == "running" and actor.can_act and actor.action is None:
        command, asks = command_of("declare", actor=id, action="other"), (Ask("label", "What it does", "text"),)
        yield button("Something else", command, id="something_else", asks=asks)
    yield from own(fight, id)


def _resolving(
    rules: Rounds, fight: AnyRoundsFight, action: Declared, likeliest: Sequence[Combatant]
) -> Iterator[Choice]:
    rolls = _rolls(rules, fight, action)
    if is_attack(action) and fight.target_lost(action) and not action.strikes:
        yield button(f"Give up the {_deed(action)}", _resolve_command(action) | guard(fight), "Resolve", usual=True)
        return
    offers = [(f"Resolve {_deed(action)}", _resolve_command(action))]
    if action.strikes:
        offers.append((f"Resolve {action.action} alone", command_of("resolve", actor=action.actor)))
    for place, (label, command) in enumerate(offers):
        choice = button(label, command | guard(fight), "Resolve", rolls=rolls, usual=place == 0)
        yield buttons.resolving(fight, action, choice, likeliest, rules.bonuses)


def _declaring(
    rules: Rounds, fight: AnyRoundsFight, actor: Combatant, likeliest: Sequence[Combatant]
) -> Iterator[Choice]:
    enemies = enemies_in_sight(actor, likeliest)
    likely = tried(declaration, fight, actor, usual(fight, actor, enemies) if enemies else Declare("attack", actor.id))
    for action in filter(None, (tried(declaration, fight, actor, command) for command in _commands(fight, actor))):
        for variant in (action, *rules.variants(fight, action)):
            is_usual = variant is action and likely is not None and way_of(action) == way_of(likely)
            choice = buttons.declaring(fight, variant, _label(fight, actor, variant), likeliest, usual=is_usual)
            yield buttons.described(fight, choice, variant, rules.bonuses)


def _commands(fight: AnyRoundsFight, actor: Combatant) -> Iterator[Declare]:
    yield from (Declare(ability.name, actor.id) for ability in usable_abilities(actor))
    carried = weapons.carried(fight, actor) if fight.converts else []
    for weapon in carried:
        yield from (Declare("attack", actor.id, weapon=weapon.name, mode=mode.name) for mode in weapon.modes)
    has_own_attack = carried or any(ability.attack for ability in actor.sheet.abilities)
    plain = ("attack",) if actor.sheet.damage is not None or not has_own_attack else ()
    yield from (Declare(name, actor.id) for name in (*plain, "cast", "move") if not ability_of(actor, name))


def _label(fight: AnyRoundsFight, actor: Combatant, action: Declared) -> str:
    name = action.routine or action.action or ""
    return titled(f"sneak {name}" if action.sneak else name) + weapons.mention(fight, actor, action)


def _deed(action: Declared) -> str:
    """A declaration's own label may name anyone, so it is left out of what players get."""
    if action.ability:
        return (action.routine if action.strikes else action.action) or ""
    names = {"cast": "spell", "other": "action"}
    return "sneak attack" if action.sneak else names.get(action.action or "", spoken(action.action or ""))


def guard(fight: AnyRoundsFight) -> Draft:
    """Makes a second tap on the same button stale."""
    return {"expect": {"round": fight.round, "turn": fight.turn}}
