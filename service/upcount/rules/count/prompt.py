"""The GM's one button: the next sensible thing."""

from msgspec.structs import replace

from upcount.rules.combat import buttons
from upcount.rules.combat.buttons import command_of
from upcount.rules.count.advance import next_count
from upcount.rules.count.bonuses import bonuses
from upcount.rules.count.choices import guard, pending_cost, resolving_rolls
from upcount.rules.count.declare import plans
from upcount.rules.count.fight import CountCombatant, CountFight
from upcount.rules.count.habits import enemies_of, usual_action, usual_repeat
from upcount.rules.names import some, spoken
from upcount_schemas.choices import Prompt
from upcount_schemas.events import Declared


def prompt(fight: CountFight) -> Prompt:
    now = guard(fight)
    if urgent := buttons.save_prompt(fight, now) or _refocus(fight):
        return urgent
    if due := fight.due_now():
        return _resolve(fight, due)
    if fight.decided:
        return buttons.end_prompt(now)
    if awaiting := fight.awaiting():
        return _declare(fight, awaiting[0])
    everyone = fight.combatants.values()
    may_want_a_say = any(one.waiting or (one.action and fight.target_lost(one.action)) for one in everyone)
    quiet = not may_want_a_say and any(one.action for one in everyone)
    return Prompt("advance", f"Advance to {next_count(fight)}", (command_of("advance") | now,), quiet=quiet)


def _refocus(fight: CountFight) -> Prompt | None:
    """A routine that has lost its target turns on the next enemy who stands."""
    for actor in fight.combatants.values():
        if actor.action and actor.action.routine and fight.target_lost(actor.action):
            standing = [enemy for enemy in enemies_of(fight, actor) if not enemy.defeated]
            if turning := buttons.refocus_prompt(actor, standing, guard(fight)):
                return turning
    return None


def _resolve(fight: CountFight, due: list[Declared]) -> Prompt:
    action = due[0]
    actor, repeat = fight.combatants[action.actor], usual_repeat(fight, action)
    aimed = action.targets if action.ability else filter(None, [action.target])
    whom = "" if fight.target_lost(action) else buttons.at_whom(fight, aimed)
    label = f"Resolve {actor.name}'s {action.label or spoken(action.action or '')}{whom}"
    label += ", and repeat" if repeat else buttons.whose_result(fight, action, bonuses)
    command = command_of("resolve", actor=actor.id, repeat=repeat is not None) | guard(fight)
    group = actor.sheet.group
    volley = tuple(each.actor for each in due if group and fight.combatants[each.actor].sheet.group == group)
    rolls = resolving_rolls(fight, action, repeat)
    return Prompt("resolve", label, (command,), (actor.id,), rolls, volley=volley if len(volley) > 1 else ())


def _declare(fight: CountFight, actor: CountCombatant) -> Prompt:
    members = buttons.together(fight, actor)
    group = actor.sheet.group if len(members) > 1 else None
    enemies = enemies_of(fight, actor)
    usual = usual_action(fight, actor, enemies)
    if usual is None:
        wait = command_of("wait", actor=None if group else actor.id, group=group, until_enemy=not enemies)
        label = f"{some(each.name for each in members)}: wait"
        return Prompt("declare", label, (wait | guard(fight),), tuple(each.id for each in members))
    command, plan = usual
    if group and not (plan.action.ability and plan.action.ability.uses):
        command = replace(command, actor=None, group=group)
    members = [each.actor for each in plans(fight, command)]
    what = command.label or spoken(command.action)
    label = f"{some(each.name for each in members)}: {what}{buttons.at_whom(fight, plan.action.targets)}"
    draft = buttons.declare_command(command, group=command.group) | guard(fight)
    return Prompt("declare", label, (draft,), tuple(each.id for each in members), pending_cost(fight, plan))
