"""`upcount campaign`, and its subcommands."""

from pathlib import Path

import click
import msgspec

from upcount.cli.connection import Connection, connected
from upcount.cli.formatting import counted, local_time
from upcount.cli.input_files import FILE, draft_in, game_option, ruleset_in
from upcount.cli.links import say_keys
from upcount.cli.monster_table import say_monsters
from upcount.cli.odds import say_odds
from upcount.cli.party_table import say_figures, say_party
from upcount.cli.safe_files import STANDARD, force_option, output_option, writing
from upcount.cli.state_table import say_state
from upcount.cli.terminal import Failure, say, say_table, warn
from upcount.rules.fight import DEFAULT_PARTY
from upcount.rules.names import fold, slug, some
from upcount_schemas.campaigns import NewCampaign, NewFight, Plan
from upcount_schemas.drafts import EncounterDraft
from upcount_schemas.sheets import NewCombatant
from upcount_schemas.simulation import MAX_RUNS, MAX_SECONDS, NewPlanSimulation
from upcount_schemas.values import RestKind


def _not_empty(ctx: click.Context, param: click.Parameter, key: str) -> str:
    """An empty one, as from a shell's unset variable, would name another route."""
    if not key.strip(". "):
        raise click.BadParameter(f"{key!r} names nothing.")
    return key.strip()


_id_argument = click.argument("id", callback=_not_empty)
_heroes_option = click.option("--hero", "heroes", multiple=True, metavar="ID", help="Only this hero. May be repeated.")


@click.group("campaign")
def command() -> None:
    """Keep a party, its monsters and its plans from one fight to the next.

    ID is the campaign's, as `upcount campaign list` shows it.
    """


@command.command("new")
@click.argument("name")
@click.option("--ruleset", required=True, metavar="RULESET", help="A preset or a ruleset's file.")
@game_option
@connected
async def _new(connection: Connection, name: str, ruleset: str, game: str | None) -> None:
    """Make a campaign."""
    rules = ruleset_in(ruleset) or ruleset
    if game is not None:
        rules = {**({"extends": rules} if isinstance(rules, str) else rules), "game": game}
    opened = await connection.client.create_campaign(NewCampaign(name, rules))
    say(f"Created {name}.", "bold")
    say_keys(connection, opened)


@command.command("list")
@click.option("--deleted", is_flag=True, help="List those that can be restored.")
@connected
async def _list(connection: Connection, deleted: bool) -> None:
    """List the campaigns, newest first."""
    found = connection.client.campaigns(deleted=deleted)
    rows = [{"ID": one.id, "Name": one.name, "Created": local_time(one.created_at)} async for one in found]
    say_table(rows, whole=["ID"])
    if not rows:
        say("No campaign has been deleted." if deleted else "No campaigns yet. Try `upcount campaign new`.")


@command.command("show")
@_id_argument
@click.option("--json", "as_json", is_flag=True, help="Print the campaign as the API serves it.")
@connected
async def _show(connection: Connection, id: str, as_json: bool) -> None:
    """Show the party as it stands, and to a GM the plans."""
    campaign = connection.client.campaign(id)
    state = await campaign.state()
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(state)))
        return
    say(state.name, "bold")
    say(f"In the fight {state.current}" if state.current else "Between fights")
    say()
    say_party(state.party)
    if (await campaign.me()).role in ("admin", "gm") and (plans := await campaign.plans()):
        say()
        say_table([{"Plan": plan.id, "Name": plan.name} for plan in plans], whole=["Plan"])


@command.command("party")
@_id_argument
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Replace heroes that the campaign already has.")
@connected
async def _party(connection: Connection, id: str, file: Path, replace: bool) -> None:
    """Add the heroes of a roster or an encounter's file."""
    campaign, draft = connection.client.campaign(id), draft_in(file)
    heroes = {}
    party, others = _split(draft)
    if not party and len({one.side for one in others}) > 1:
        raise Failure(f"{file.name} has several sides, and none seems to be the party. Call one `party`.")
    if party and others:
        warn(f"Left out, as they aren't in the party: {some(one.name for one in others)}.")
    for sheet in party or others:
        row = msgspec.to_builtins(sheet)
        key = row.pop("id", None) or _key_for(sheet.name)
        if sheet.quantity > 1 or key in heroes:
            raise Failure(f"{file.name} has {sheet.name} more than once. Give each hero a name of its own.")
        heroes[key] = {name: value for name, value in row.items() if name != "side"}
    present = [hero.name for hero in (await campaign.state()).party if hero.id in heroes]
    if present and not replace:
        raise Failure(f"The party already has {', '.join(present)}. Give --replace to write over their sheets.")
    for key, hero in heroes.items():
        await campaign.save_hero(key, hero)
    say_party((await campaign.state()).party)


@command.command("monsters")
@_id_argument
@click.argument("words", nargs=-1)
@click.option("--add", "file", type=FILE, help="First add this file's monsters.")
@connected
async def _monsters(connection: Connection, id: str, words: tuple[str, ...], file: Path | None) -> None:
    """Search the campaign's own monsters, or add to them."""
    campaign = connection.client.campaign(id)
    if file is not None:
        made = await campaign.import_monsters(file.name, file)
        for warning in made.warnings:
            warn(warning)
        say(f"Added {counted(made.added, 'monster')}.")
    if words or file is None:
        say_monsters([monster async for monster in campaign.monsters(q=" ".join(words))])


@command.command("plan")
@_id_argument
@click.argument("file", type=FILE)
@click.option("--name", metavar="NAME", help="The plan's name, in place of the one in the file.")
@click.option("--replace", is_flag=True, help="Replace a plan of the same name.")
@connected
async def _plan(connection: Connection, id: str, file: Path, name: str | None, replace: bool) -> None:
    """Prepare a fight from a roster or an encounter's file."""
    campaign, draft = connection.client.campaign(id), draft_in(file)
    name = (name or "").strip() or draft.name or click.format_filename(file.stem)
    key = _key_for(name)
    if not replace and any(plan.id == key for plan in await campaign.plans()):
        raise Failure(f"There is already a plan {key}. Give another --name, or --replace.")
    party, others = _split(draft)
    if party:
        warn(f"Left out, as the campaign has its own party: {some(one.name for one in party)}.")
    if draft.ruleset is not None:
        warn("The file's ruleset is left out, as a plan is played on the campaign's.")
    await campaign.save_plan(key, Plan(name, tuple(map(msgspec.to_builtins, others))))
    say(f"Saved the plan {key}.")


@command.command("difficulty")
@_id_argument
@click.argument("plan", callback=_not_empty)
@_heroes_option
@click.option(
    "--runs", type=click.IntRange(1, MAX_RUNS), default=1000, show_default=True, metavar="N", help="Fights to play."
)
@click.option("--compare", metavar="RULESET", help="A preset or a ruleset's file, to set beside the house rules.")
@connected
async def _difficulty(
    connection: Connection, id: str, plan: str, heroes: tuple[str, ...], runs: int, compare: str | None
) -> None:
    """Play a plan many times against the party as it stands."""
    wanted = NewPlanSimulation(
        plan=plan, party=heroes or None, runs=runs, seconds=MAX_SECONDS, compare=ruleset_in(compare)
    )
    say_odds(await connection.client.campaign(id).simulate(wanted))


@command.command("open")
@_id_argument
@click.argument("plan", required=False)
@_heroes_option
@click.option("--name", metavar="NAME", help="The fight's name, in place of the plan's.")
@connected
async def _open(connection: Connection, id: str, plan: str | None, heroes: tuple[str, ...], name: str | None) -> None:
    """Open a fight with the party, and a plan if you name one."""
    opened = await connection.client.campaign(id).open_fight(NewFight(name, plan, party=heroes or None))
    say(f"Opened {opened.state.name}.", "bold")
    say()
    say_state(opened.state)
    say()
    say_keys(connection, opened)


@command.command("rest")
@_id_argument
@click.argument("kind", type=click.Choice(["short", "long"]))
@_heroes_option
@connected
async def _rest(connection: Connection, id: str, kind: str, heroes: tuple[str, ...]) -> None:
    """Take a rest between fights."""
    rest: RestKind = "long_rest" if kind == "long" else "short_rest"
    say_party((await connection.client.campaign(id).rest(rest, party=heroes or None)).party)


@command.command("history")
@_id_argument
@click.argument("words", nargs=-1)
@connected
async def _history(connection: Connection, id: str, words: tuple[str, ...]) -> None:
    """Search the campaign's fights. With no words, list them all, and each hero's figures."""
    campaign = connection.client.campaign(id)
    rows = [
        {
            "ID": one.id,
            "Name": one.name,
            "Status": one.status,
            "Opened": local_time(one.created_at),
            "Against": ", ".join(one.others),
        }
        async for one in campaign.fights(q=" ".join(words) or None)
    ]
    say_table(rows, whole=["ID"])
    if not rows:
        say("No fight was found.")
    elif not words:
        say()
        say_figures(await campaign.figures())


@command.command("export")
@_id_argument
@output_option
@force_option
@connected
async def _export(connection: Connection, id: str, output: Path, force: bool) -> None:
    """Write a campaign to a file."""
    with writing(output, force=force) as file:
        async for piece in connection.client.campaign(id).export():
            file.write(piece)
    if output != STANDARD:
        say(f"Wrote {click.format_filename(output)}.")


@command.command("import")
@click.argument("file", type=FILE)
@connected
async def _import(connection: Connection, file: Path) -> None:
    """Make a new campaign from an export."""
    opened = await connection.client.import_campaign(file)
    state = await connection.client.campaign(opened.id).state()
    say(f"Imported {state.name}.", "bold")
    say_keys(connection, opened)


@command.command("delete")
@_id_argument
@connected
async def _delete(connection: Connection, id: str) -> None:
    """Delete a campaign, in a way that can be taken back."""
    await connection.client.campaign(id).delete()
    say(f"Deleted. To take that back: upcount campaign restore {id}")


@command.command("restore")
@_id_argument
@connected
async def _restore(connection: Connection, id: str) -> None:
    """Bring back a deleted campaign."""
    say(f"Restored {(await connection.client.campaign(id).restore()).name}.")


def _split(draft: EncounterDraft) -> tuple[list[NewCombatant], list[NewCombatant]]:
    """The party, and everyone else."""
    side = fold(draft.party or DEFAULT_PARTY)
    party = [one for one in draft.combatants if fold(one.side) == side]
    return party, [one for one in draft.combatants if fold(one.side) != side]


def _key_for(name: str) -> str:
    return slug(name) or name
