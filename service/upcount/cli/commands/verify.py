"""`upcount verify`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from upcount.cli.formatting import counted
from upcount.cli.safe_files import SOURCE, reading
from upcount.cli.terminal import Failure, say, warn
from upcount_schemas.events import Forked, Imported

if TYPE_CHECKING:
    from upcount.audit.proof import Stretch

_UNREVEALED: dict[type, str] = {
    Forked: "the seed stayed with the fight that this was forked from. Once that has ended, give its --seed",
    Imported: "the seed stayed with the fight that this was imported from. Once that has ended, give its --seed",
}


def _digits(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    tidied = tuple(text.strip().lower() for text in given)
    if not all(re.fullmatch("[0-9a-f]{64}", text) for text in tidied):
        raise click.BadParameter("Give all of it: 64 digits from 0 to f.")
    return tidied


def _known(flag: str, name: str, **details: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(flag, name, multiple=True, callback=_digits, **details)


@click.command("verify")
@click.argument("file", type=SOURCE)
@_known("--head", "heads", metavar="HASH", help="A head that was seen at the table. May be repeated.")
@_known("--seed", "seeds", metavar="SEED", help="A seed that the original of a fork or an import has since revealed.")
def command(file: Path, heads: tuple[str, ...], seeds: tuple[str, ...]) -> None:
    """Check an export's hash chain and dice, with no service.

    The exit status is 1 where a step was altered, or a --head is not in the file.
    """
    from upcount.audit.lines import BadLine
    from upcount.audit.proof import Proof, revealed_seeds

    seen, steps = {}, 0
    try:
        with reading(file) as opened:
            proof = Proof([*seeds, *revealed_seeds(opened)])
            for _, transition in proof.check(opened):
                last, steps = transition.after, steps + 1
                if last.head in heads:
                    seen[last.head] = last.version
    except BadLine as fault:
        raise Failure(str(fault)) from None
    for head in heads:
        if head not in seen:
            agreed = f" It agrees with another of the heads, up to version {max(seen.values())}." if seen else ""
            raise Failure(
                f"No step has the hash {head}. The log was rewritten at or before the moment when that head was seen, "
                f"or it ends before then, or it is another fight's.{agreed}"
            )
    for seed in set(seeds) - {stretch.seed for stretch in proof.stretches}:
        warn(f"{seed} is not a seed of this fight.")

    say(last.fight.name, "bold")
    say(f"The chain is whole: {counted(steps, 'step')}, up to version {last.version}.")
    say(f"Head: {last.head}")
    say(_anchoring(max(seen.values(), default=0), last.version))
    derived = sum(stretch.rolls for stretch in proof.stretches if stretch.seed)
    if derived:
        say(f"Checked: {counted(derived, 'roll')} by the service, each just as the seed gives it.", "green")
    for stretch in proof.stretches:
        if stretch.rolls and not stretch.seed:
            say(_unchecked(stretch), "yellow")
    if proof.table_rolls:
        say(f"Not checked: {counted(proof.table_rolls, 'roll')} by the table, which no seed can vouch for.", "yellow")
    if not any(stretch.rolls for stretch in proof.stretches):
        say("The service rolled no dice.")


def _anchoring(seen: int, version: int) -> str:
    if not seen:
        return "Anyone can make a whole chain. To know that this is the fight that was played, give a --head from it."
    later = "" if seen == version else " It says nothing of the steps after that."
    return f"The head that was seen vouches for all up to version {seen}.{later}"


def _unchecked(stretch: "Stretch") -> str:
    why = _UNREVEALED.get(type(stretch.closed_by), "the seed stays secret until the fight ends")
    steps = f"step {stretch.first}" if stretch.first == stretch.last else f"steps {stretch.first} to {stretch.last}"
    return f"Not checked: {counted(stretch.rolls, 'roll')} by the service in {steps}, as {why}."
