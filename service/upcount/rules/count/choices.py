"""The buttons of one combatant. Players get these too, so a label never names anyone."""

from collections.abc import Iterator

from msgspec.structs import replace

from upcount.rules.combat import buttons, weapons
from upcount.rules.combat.abilities import left_of
from upcount.rules.combat.buttons import button, command_of, tried, way_of
from upcount.rules.combat.habits import enemies_in_sight, likely_targets, usable_abilities
from upcount.rules.combat.resolving import pending_rolls
from upcount.rules.combat.rolls import pending_roll
from upcount.rules.count.bonuses import bonuses, is_too_long
from upcount.rules.count.costs import kept_roll
from upcount.rules.count.declare import PlannedAction
from upcount.rules.count.fight import ATTACK, CountCombatant, CountFight, due_of
from upcount.rules.count.habits import allowed, usual_action, usual_repeat, usual_weapon_attack
from upcount.rules.count.reactions import can_turn_on, delay_of, provokes, refocused_due, strike
from upcount.rules.count.resolve import outreached_by, repeat_of
from upcount.rules.count.willpower import WILLPOWER, most_useful
from upcount.rules.names import spoken
from upcount.rules.wording import titled
from upcount_schemas.choices import Ask, Choice, Draft, PendingRoll
from upcount_schemas.commands import Declare, React
from upcount_schemas.events import Declared

_DISTANCES = ("adjacent", "near", "far")
_WILLPOWER_BUTTONS = 10

Targets = list[CountCombatant]


def guard(fight: CountFight) -> Draft:
    """A command is good for this count alone, as is the `due` shown beside it."""
    return {"expect": {"count": fight.count}}


def pending_cost(fight: CountFight, plan: PlannedAction) -> tuple[PendingRoll, ...]:
    if not plan.cost.dice or kept_roll(fight, [plan.actor], plan.cost):
        return ()
    return pending_roll("cost", plan.cost.base.text, "Cost")


def resolving_rolls(fight: CountFight, action: Declared, repeat: PlannedAction | None) -> tuple[PendingRoll, ...]:
    return pending_rolls(fight, action, bonuses) + (pending_cost(fight, repeat) if repeat else ())


def choices(fight: CountFight, id: str) -> Iterator[Choice]:
    actor, now = fight.find(id), guard(fight)
    targets = likely_targets(fight, actor)
    if action := actor.action:
        yield from _resolving(fight, action, targets)
        if actor.can_act:
            yield from _refocusing(fight, action, targets)
            yield from _willpower(fight, actor, action)
        yield button("Cancel", command_of("cancel", actor=id) | now)
    elif actor.can_act:
        yield from _declaring(fight, actor, targets)
        if not actor.waiting:
            yield button("Wait", command_of("wait", actor=id) | now)
    if actor.can_act:
        yield from _reaction_abilities(fight, actor, targets)
        if fight.starts_on(actor) == fight.count:
            yield from _reacting(fight, actor, targets)


def controls(fight: CountFight, id: str) -> Iterator[Choice]:
    actor, now = fight.combatants[id], guard(fight)
    if fight.status != "running":
        return
    if actor.can_act and actor.action is None:
        asks = (Ask("action", "What it does", "text", actor.proposal), Ask("cost", "Ticks"))
        secret = {"secret": True} if actor.proposal and actor.proposal_is_secret else {}
        yield button("Something else", command_of("declare", actor=id) | secret | now, id="something_else", asks=asks)
        asking = (Ask("label", "What you want to do", "text"),)
        yield button("Ask the GM for something else", command_of("propose", actor=id), asks=asking)
        until = (Ask("until", "Until the count of", value=fight.count + 1),)
        yield button("Wait until", command_of("wait", actor=id) | now, id="wait_until", asks=until)
    if actor.action and fight.can_break(actor.action):
        yield button("Disrupt", command_of("disrupt", target=id) | now, "Timing")
    timing = Ask("due", "Lands on", value=actor.action.due) if actor.action else None
    timing = timing or Ask("ready_at", "Ready at", value=actor.ready_at)
    yield button("Retime", command_of("retime", actor=id), "Timing", asks=(timing,))
    if fight.awaiting() and not fight.due_now():
        yield button("Go on without the undecided", command_of("advance", force=True) | now, "Fight", id="force")


def _declaring(fight: CountFight, actor: CountCombatant, targets: Targets) -> Iterator[Choice]:
    likeliest = usual_action(fight, actor, enemies_in_sight(actor, targets))
    usual = likeliest[1] if likeliest else usual_weapon_attack(fight, actor)
    usual_way = way_of(usual.action) if usual else None
    planned = filter(None, (allowed(fight, actor, command) for command in _declarations(fight, actor, usual)))
    for way, plan in {way_of(plan.action): plan for plan in planned}.items():
        yield _declared(fight, plan, targets, usual=way == usual_way)


def _declarations(fight: CountFight, actor: CountCombatant, usual: PlannedAction | None) -> Iterator[Declare]:
    """Its abilities; each action with each weapon and mode; and each minor action with the plain move and attacks."""
    rules = fight.ruleset.actions
    yield from (Declare(ability.name, actor.id) for ability in usable_abilities(actor))
    grips = [(weapon.name, mode.name) for weapon in weapons.carried(fight, actor) for mode in weapon.modes]
    # With no weapons it still has a plain attack, unless its attacks are all abilities.
    has_plain_attack = actor.sheet.damage is not None or not any(ability.attack for ability in actor.sheet.abilities)
    ways: list[tuple[str | None, str | None]] = [*grips] or ([(None, None)] if has_plain_attack else [])
    for name, rule in rules.items():
        for weapon, mode in ways if rule.kind == "weapon" else [(None, None)]:
            yield Declare(name, actor.id, weapon=weapon, mode=mode)
    move = next((name for name, rule in rules.items() if rule.kind == "move"), None)
    for minor in (name for name, rule in rules.items() if rule.minor):
        if move:
            yield Declare(move, actor.id, with_=(minor,))
        if usual and not usual.action.ability and (attack := usual.action).action:
            yield Declare(attack.action, actor.id, weapon=attack.weapon, mode=attack.mode, with_=(minor,))
        yield from (Declare(ATTACK, actor.id, weapon=weapon, mode=mode, with_=(minor,)) for weapon, mode in grips)


def _declared(fight: CountFight, plan: PlannedAction, targets: Targets, *, usual: bool) -> Choice:
    actor, action, cost = plan.actor, plan.action, plan.cost
    rolls = pending_cost(fight, plan)
    base = None if rolls else cost.base_with(kept_roll(fight, [actor], cost))
    start = fight.starts_on(actor)
    label = titled(action.routine or action.action or "") + weapons.mention(fight, actor, action)
    choice = buttons.declaring(
        fight,
        action,
        " + ".join([label, *map(spoken, action.with_)]),
        targets,
        guard=guard(fight),
        aim=None if fight.rule_of(action).minor and action.kind != "weapon" else buttons.aim_of(action),
        due=start + cost.total(cost.base.least if base is None else base),
        latest=start + cost.total(cost.base.most) if base is None else None,
        breakdown=cost.breakdown(base),
        rolls=rolls,
        interruptible=action.interruptible,
        usual=usual,
    )
    return buttons.described(fight, choice, action, bonuses)


def _resolving(fight: CountFight, action: Declared, targets: Targets) -> Iterator[Choice]:
    if action.due != fight.count or outreached_by(fight, action):
        return
    repeats = usual_repeat(fight, action) is not None
    again = None if action.strikes else repeat_of(fight, action)
    target = fight.combatants.get(action.target or "")
    cramped = target is not None and not fight.target_lost(action) and is_too_long(fight, action, target)
    once = "Give up the attack" if fight.target_lost(action) else "Resolve"
    for close_quarters in (False, True) if cramped else (False,):
        for repeat in (None, again) if again else (None,):
            short = "Resolve and repeat" if repeat else once
            command = command_of(
                "resolve", actor=action.actor, repeat=repeat is not None, close_quarters=close_quarters
            )
            choice = button(
                f"{short} in close quarters" if close_quarters else short,
                command | guard(fight),
                "Resolve",
                short=short,
                modifiers=("Close quarters",) if close_quarters else (),
                rolls=resolving_rolls(fight, action, repeat),
                usual=repeats == (repeat is not None) and not close_quarters,
            )
            yield buttons.resolving(fight, action, choice, targets, bonuses)


def _refocusing(fight: CountFight, action: Declared, targets: Targets) -> Iterator[Choice]:
    aim, candidates = buttons.refocusing(action, targets)
    if not candidates:
        return
    # An attack that has lost its target most wants a new one, but one that is due has its own usual choice.
    urgent = fight.target_lost(action) and (action.due != fight.count or outreached_by(fight, action) is not None)
    for distance in _DISTANCES:
        yield button(
            f"Refocus: {distance}",
            command_of("refocus", actor=action.actor, distance=distance) | guard(fight),
            "Refocus",
            short=titled(distance),
            aim=aim,
            candidates=candidates,
            targets=action.targets,
            due=refocused_due(fight, action, distance),
            usual=urgent and distance == _DISTANCES[0],
        )


def _willpower(fight: CountFight, actor: CountCombatant, action: Declared) -> Iterator[Choice]:
    if action.kind != "spell":
        return
    for amount in range(1, min(left_of(actor, WILLPOWER), most_useful(fight, action), _WILLPOWER_BUTTONS) + 1):
        command = command_of("spend", actor=actor.id, resource=WILLPOWER, amount=amount) | guard(fight)
        due = due_of(action) - amount * fight.ruleset.ticks_per_willpower
        yield button(f"Spend {amount} Willpower", command, "Hurry the spell", short=f"{amount} Willpower", due=due)


def _reaction_abilities(fight: CountFight, actor: CountCombatant, targets: Targets) -> Iterator[Choice]:
    ready = fight.starts_on(actor) == fight.count
    for ability, choice in buttons.reaction_abilities(
        fight, actor, targets, bonuses, lambda one: ready or not delay_of(one)
    ):
        due = due_of(actor.action) + delay_of(ability) if actor.action else None
        yield replace(choice, command=choice.command | guard(fight), due=due)


def _reacting(fight: CountFight, actor: CountCombatant, targets: Targets) -> Iterator[Choice]:
    """Those who provoke come first. The rest are for the GM to allow. `due` is that of the actor's own action."""
    grip = _ready_grip(fight, actor)
    if grip is None:
        return
    others = [each for each in targets if not each.defeated and each is not actor]
    others.sort(key=lambda each: (each.side == actor.side, not provokes(fight, each, actor.id)))
    for name, rule in fight.ruleset.reactions.items():
        for turns in (False, True):
            victims = [each for each in others if not turns or can_turn_on(actor, each.id)]
            if not victims:
                continue
            weapon, mode = grip.weapon_name, grip.mode_name
            strikes = (strike(fight, actor, name, React(actor.id, name, each.id, weapon, mode)) for each in victims)
            delay = rule.delay + (fight.ruleset.refocus.reaction if turns else 0)
            command = command_of("react", actor=actor.id, reaction=name, weapon=weapon, mode=mode, refocus=turns)
            yield button(
                titled(name) + (" and refocus" if turns else ""),
                command | guard(fight),
                "React",
                aim="target",
                candidates=tuple(each.id for each in victims),
                due=due_of(actor.action) + delay if actor.action else None,
                rolls=next(filter(None, (pending_rolls(fight, each, bonuses) for each in strikes)), ()),
                attack=True,
            )


def _ready_grip(fight: CountFight, actor: CountCombatant) -> weapons.Grip | None:
    """The melee weapon that it is using or last used, else its first."""
    held = [(each.weapon, each.mode) for each in (actor.action, actor.last_attack) if each and each.melee]
    grips = (tried(weapons.grip, fight, actor, "melee", weapon, mode) for weapon, mode in (*held, (None, None)))
    return next(filter(None, grips), None)
