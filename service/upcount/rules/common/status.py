"""The fight as a whole: when a command may come, ending, notes, undo and redo."""

from collections.abc import Callable

from msgspec import UNSET

from upcount.rules.dice import Dice
from upcount.rules.fight import AnyFight
from upcount.rules.refusal import Refused
from upcount.rules.system import Events
from upcount_schemas import commands
from upcount_schemas.commands import BaseCommand, Expect
from upcount_schemas.events import Ended, Noted, NoteWithdrawn, Redone, Renamed, Rolled, Undone

_AT_ANY_TIME = {commands.Note, commands.Undo, commands.Redo, commands.Rename, commands.WithdrawNote}
_IN_SETUP = _AT_ANY_TIME | {
    commands.Start,
    commands.Configure,
    commands.RollDice,
    commands.Adjust,
    commands.Rest,
    commands.CallSave,
    commands.Join,
    commands.Edit,
    commands.Leave,
    commands.FormCoop,
    commands.Engage,
    commands.Damage,
    commands.Heal,
    commands.Defeat,
    commands.Revive,
    commands.AddCondition,
    commands.RemoveCondition,
}


def check_status(fight: AnyFight, command: BaseCommand) -> None:
    if fight.status == "running":
        if type(command) is commands.Start:
            raise Refused("wrong_status", "The fight has already started.", about=())
    elif fight.status == "setup" and type(command) not in _IN_SETUP:
        raise Refused("wrong_status", "The fight hasn't started yet.", about=())
    elif fight.status == "ended" and type(command) not in _AT_ANY_TIME:
        raise Refused("wrong_status", "The fight has ended. The GM can undo that to reopen it.", about=())


def check_expectation(fight: AnyFight, expect: Expect, knows: Callable[[AnyFight, str], bool]) -> None:
    """The turn of someone whom the sender doesn't know counts as nobody's, so that a guess at it learns nothing."""
    position = fight.position
    for name in ("count", "round", "turn"):
        wanted, found = getattr(expect, name), position.get(name)
        if isinstance(found, str) and not knows(fight, found):
            found = None
        if wanted is not UNSET and wanted != found:
            detail = f"The fight has moved on: its {name} is not the one expected. It is now at {fight.moment.lower()}."
            raise Refused("stale", detail, about=())


def end(fight: AnyFight, command: commands.End, dice: Dice) -> Events:
    yield Ended()


def note(fight: AnyFight, command: commands.Note, dice: Dice) -> Events:
    yield Noted(command.text, command.secret)


def roll(fight: AnyFight, command: commands.RollDice, dice: Dice) -> Events:
    total = dice.roll("roll", command.formula).total
    yield Rolled(total, dice.take(), command.label, command.secret)


def withdraw_note(fight: AnyFight, command: commands.WithdrawNote, dice: Dice) -> Events:
    yield NoteWithdrawn(command.note)


def rename(fight: AnyFight, command: commands.Rename, dice: Dice) -> Events:
    yield Renamed(command.name)


def undo(fight: AnyFight, command: commands.Undo, dice: Dice) -> Events:
    if command.step is not None and command.step != fight.last_step:
        latest = "none is left" if fight.last_step is None else f"that is step {fight.last_step}"
        raise Refused("stale", f"Step {command.step} is not the latest step to undo: {latest}.")
    if fight.last_step is None:
        raise Refused("nothing_to_undo", "There is nothing to undo.")
    yield Undone(fight.last_step, restores=fight.last_step - 1)


def redo(fight: AnyFight, command: commands.Redo, dice: Dice) -> Events:
    if fight.undone is None:
        raise Refused("nothing_to_redo", "There is nothing to redo. A new step ends the chance to.")
    yield Redone(*fight.undone)
