"""The buttons that the coop system adds: spending a Combat Move, facing a monster, and retiming."""

from collections.abc import Iterator
from typing import Any

from upcount.rules.combat.buttons import button, command_of, tried
from upcount.rules.combat.landing import Landing, plan_attack
from upcount.rules.combat.rolls import pending, pending_roll
from upcount.rules.coop.fight import CoopFight
from upcount.rules.coop.moves import COEFFICIENTS, extra_attack, ready_to_spend, roll_to_fix
from upcount.rules.coop.opponents import can_face, standing_monsters
from upcount.rules.rounds.choices import guard
from upcount.rules.wording import titled
from upcount_schemas.choices import Ask, Choice

_GROUP = "Spend a Combat Move"


def spends(fight: CoopFight, id: str) -> Iterator[Choice]:
    if (ready := tried(ready_to_spend, fight, id)) is None:
        return
    actor, target, _ = ready
    attack = extra_attack(fight, actor, target)
    standing = [other.id for other in fight.combatants.values() if not other.defeated]
    for coefficient, rule in COEFFICIENTS.items():
        usual = target.id if rule.of_target else id
        # The subject of a run comes first, since a second hit there is fixed.
        run = actor.run
        if run and run.coefficient == coefficient and run.subject in fight.combatants:
            usual = run.subject
        subjects = tuple(dict.fromkeys((usual, target.id, id, *standing)))
        fixing = roll_to_fix(actor, coefficient, usual) is not None
        command = command_of("spend", actor=id, coefficient=coefficient)
        yield from _spending(fight, attack, command, rule.spoken, fixing=fixing, candidates=subjects)


def _spending(
    fight: CoopFight, attack: Landing | None, command: dict[str, Any], what: str, *, fixing: bool = False, **more: Any
) -> Iterator[Choice]:
    """With no `attack` to roll, the table says whether the move hit."""
    label, short, command = f"Spend a move on {what}", titled(what), command | guard(fight)
    effect = pending_roll(
        "effect", fight.ruleset.effect_roll, "Effect, unless it fixes the last" if fixing else "Effect"
    )
    more["aim"] = "subject"
    if attack is not None:
        rolls = pending(plan_attack(fight, attack, "Extra attack roll")) + effect
        yield button(label, command, _GROUP, short=short, rolls=rolls, **more)
        return
    for word, hit in (("hit", True), ("miss", False)):
        said = command | {"outcome": {"hit": hit}}
        yield button(f"{label}: {word}", said, _GROUP, short=f"{short}: {word}", rolls=effect if hit else (), **more)


def controls(fight: CoopFight, id: str) -> Iterator[Choice]:
    actor = fight.combatants[id]
    if fight.status == "running" and (ready := tried(ready_to_spend, fight, id)):
        _, target, _ = ready
        attack, command = extra_attack(fight, actor, target), command_of("spend", actor=id)
        subjects = tuple(dict.fromkeys((id, target.id, *fight.order)))
        asking = (Ask("coefficient", "What it shifts", "text"),)
        yield from _spending(fight, attack, command, "something else", candidates=subjects, asks=asking)
    if actor.monster:
        return
    if monsters := tuple(monster.id for monster in standing_monsters(fight) if can_face(actor, monster)):
        yield button("Face", command_of("engage", actor=id), "Timing", aim="target", candidates=monsters)
    if fight.status == "running":
        asks = (Ask("initiative", "Initiative", value=actor.initiative),)
        yield button("Retime", command_of("retime", actor=id), "Timing", asks=asks)
