"""Opening a campaign's fights, adding to them, and deleting them.

A new fight is stored first, and then the campaign's step names it. Nobody is told of it in between, so a crash leaves
only a fight that no listing shows. Its id depends on the campaign's head, so a retry never reuses a stale party.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from upcount.campaigns import heroes, party, sharing
from upcount.campaigns.events import FightDeleted, FightOpened, HeroesJoined
from upcount.campaigns.lineup import Lineup, combatants_of, find_plan, first_step, lineup_for, notes_of, trial_fight
from upcount.campaigns.registry import Campaign, Campaigns
from upcount.campaigns.sharing import with_campaign_seats
from upcount.campaigns.state import CampaignData, FightRecord
from upcount.campaigns.steps import ChangeRequest, Committed, PendingStep, commit
from upcount.encounters import commands, directory, evening
from upcount.encounters.creation import ID_LENGTH, Creator, NewLog, already_exists, create_from, opening_steps
from upcount.encounters.entries import check_room
from upcount.encounters.registry import Encounter
from upcount.encounters.rejection import Rejection, telling_refusals
from upcount.encounters.seats import BY_ADMIN, Grant, Seating, digest
from upcount.encounters.worker import in_worker
from upcount.log.entries import Entry
from upcount.log.store import Gone
from upcount.rules.fight import AnyFight
from upcount.rules.sequel import coops_among
from upcount_schemas.campaigns import MAX_FIGHTS, MAX_UNFINISHED_FIGHTS, NewFight, Reinforcements
from upcount_schemas.commands import Command, Join
from upcount_schemas.encounters import NextEncounter, Opened
from upcount_schemas.events import Continued

_COMMAND: msgspec.json.Decoder[Command] = msgspec.json.Decoder(Command)


class _Opening(NamedTuple):
    """`heroes` are those of the lineup that the campaign hands to the fight. `seating` has the fight's own seats."""

    lineup: Lineup
    heroes: tuple[str, ...]
    grant: Grant
    seating: Seating
    plan: str | None = None
    predecessor: str | None = None


async def preview(campaigns: Campaigns, campaign: Campaign, wanted: NewFight) -> AnyFight:
    """The fight that would be opened against the party as it stands. Nothing is stored."""
    data = campaign.now
    standing = await party.as_it_stands(campaigns, campaign, data)
    return await in_worker(lambda: trial_fight(data, lineup_for(data, standing.heroes, wanted)))


async def open_fight(
    campaigns: Campaigns, campaign: Campaign, request: ChangeRequest, creator: Creator, wanted: NewFight
) -> Opened:
    def prepare(step: PendingStep) -> _Opening:
        lineup = lineup_for(step.data, party.as_recorded(step.data).heroes, wanted)
        party.check_free(step.data, lineup.carried, "End that fight first, or leave this hero out with `party`.")
        return _Opening(lineup, tuple(lineup.carried), step.seating.grant_by(creator.caller), Seating(), wanted.plan)

    return await _open(campaigns, campaign, request, creator, prepare)


async def open_next(
    campaigns: Campaigns, campaign: Campaign, creator: Creator, encounter: Encounter, wanted: NextEncounter
) -> Opened:
    """`/next`, where the fight is a campaign's. Heroes come as the campaign has them, and others as the fight does."""
    fight, old = encounter.now.fight, encounter.seating
    seat, grant = old.seat_of(creator.caller), old.grant_by(creator.caller)

    def prepare(step: PendingStep) -> _Opening:
        data = step.data
        check_room(encounter.now, [Continued(encounter.id)])
        if following := [other.id for other in data.listed_fights() if other.predecessor == encounter.id]:
            raise already_exists(following[0])
        with telling_refusals():
            kept = heroes.records_in(fight, {fight.find(id).id for id in wanted.keep})
        keys = tuple(key for key in kept if key in find_fight(data, encounter.id).heroes and key in data.party)
        party.check_free(data, keys, "End that fight first.")
        carried = {id: heroes.between_fights(one, one.sheet) for id, one in kept.items()}
        carried |= {key: party.find_hero(data, key) for key in keys}
        lineup = Lineup(wanted.name, carried, coops=coops_among(fight, carried))
        seating = replace(evening.seating_of_next(encounter, wanted), inherited=old.inherited)
        return _Opening(lineup, keys, grant, seating, predecessor=encounter.id)

    request = ChangeRequest(creator.caller, creator.fingerprint, f"{creator.route}\n{creator.key}", seat=seat)
    opened = await _open(campaigns, campaign, request, creator, prepare)
    with suppress(Gone):
        await evening.link(campaigns.encounters, seat, encounter, opened.id, old)
    return opened


async def reinforce(
    campaigns: Campaigns, campaign: Campaign, request: ChangeRequest, id: str, wanted: Reinforcements
) -> commands.Answer:
    """Heroes are handed to the fight before they join it. Until they do, they stand as the campaign has them."""
    assert request.caller is not None
    caller, registry = request.caller, campaigns.encounters

    async def decide(step: PendingStep) -> list[Command]:
        record = find_fight(step.data, id)
        encounter = await registry.current(id)
        if encounter.now.fight.status == "ended" or record.settled:
            raise Rejection("wrong_status", "The fight has ended. The GM can undo that to reopen it.")
        if wanted.party:
            await party.settle_finished(campaigns, campaign, step, but=id)
        joining = await in_worker(_joining, step.data, record, encounter.now.fight, wanted)
        await commands.send(registry, id, caller, joining, commands.SendOptions(dry_run=True))
        if late := tuple(key for key in dict.fromkeys(wanted.party) if key not in record.heroes):
            step.add(HeroesJoined(id, late))
        return joining

    # The receipt holds the commands, so a repeat sends the very same, even if the plan has been edited since.
    sent = msgspec.json.decode((await commit(campaigns, campaign, request, decide)).reply, type=list[Raw])
    joining = await in_worker(lambda: [_COMMAND.decode(command) for command in sent])
    return await commands.send(registry, id, caller, joining, commands.SendOptions(idempotency_key=request.key))


async def delete(campaigns: Campaigns, campaign: Campaign, request: ChangeRequest, id: str) -> Committed:
    """The party keeps all that the fight did to it. A deletion that is cut short can be sent again."""

    async def decide(step: PendingStep) -> None:
        record = step.data.fights.get(id)
        if record is None or (record.deleted and not await campaigns.encounters.log.exists(id)):
            raise _no_such_fight()
        if not record.settled:
            await party.settle(campaigns, campaign, step, id, close=True)
        if not record.deleted:
            step.add(FightDeleted(id))

    committed = await commit(campaigns, campaign, request, decide, even_if_deleted=True)
    if encounter := await party.find_encounter(campaigns.encounters, id):
        await sharing.delete_encounter(campaigns, encounter)
    return committed


def find_fight(data: CampaignData, id: str) -> FightRecord:
    if id not in data.fights or data.fights[id].deleted:
        raise _no_such_fight()
    return data.fights[id]


def _no_such_fight() -> Rejection:
    return Rejection("not_found", "This campaign has no such fight. It may have been deleted.")


async def _open(
    campaigns: Campaigns,
    campaign: Campaign,
    request: ChangeRequest,
    creator: Creator,
    prepare: Callable[[PendingStep], _Opening],
) -> Opened:
    registry = campaigns.encounters
    attempts: dict[str, str] = {}

    async def decide(step: PendingStep) -> str:
        await party.settle_finished(campaigns, campaign, step)
        opening = await in_worker(prepare, step)
        _check_limits(step.data)
        id = digest(f"{creator.request_id} {creator.fingerprint} {step.before.head}")[:ID_LENGTH]
        attempts[id] = step.before.head
        write = opening_steps(
            step.seat, lambda hashed, dice: first_step(step.data, opening.lineup, hashed, dice, opening.predecessor)
        )
        seating = with_campaign_seats(replace(opening.seating, campaign=campaign.id), step.seating, opening.heroes)
        await create_from(registry, creator, write, opening.grant, id=id, seating=seating)
        step.add(FightOpened(id, opening.lineup.name, opening.heroes, opening.plan, opening.predecessor))
        return id

    try:
        committed = await commit(campaigns, campaign, request, decide)
    finally:
        # Once the campaign has moved on without naming a fight, no request can ever name it.
        for id, head in attempts.items():
            lost = head != campaign.now.head and id not in campaign.now.fights
            if lost and (stray := await party.find_encounter(registry, id)):
                await directory.delete(registry, stray)
    return await create_from(registry, creator, _deleted_since, BY_ADMIN, id=msgspec.json.decode(committed.reply))


def _deleted_since(log: NewLog) -> AsyncIterator[Entry]:
    """The fight has been stored, so `create_from` only has to find its receipt."""
    raise Gone


def _check_limits(data: CampaignData) -> None:
    if len(data.listed_fights()) >= MAX_FIGHTS:
        raise Rejection("limit_exceeded", f"This campaign is at the limit of {MAX_FIGHTS:,} fights. Delete some.")
    if len(data.unsettled) >= MAX_UNFINISHED_FIGHTS:
        detail = f"This campaign is at the limit of {MAX_UNFINISHED_FIGHTS} unfinished fights. End or delete one."
        raise Rejection("limit_exceeded", detail)


def _joining(data: CampaignData, record: FightRecord, fight: AnyFight, wanted: Reinforcements) -> list[Command]:
    joining: list[Command] = []
    for key in dict.fromkeys(wanted.party):
        hero = party.find_hero(data, key)
        if key not in record.heroes:
            party.check_free(data, [key], "End that fight first.")
        if key in fight.combatants or key in fight.departed:
            detail = f'{hero.sheet.name} can\'t join, as "{key}" is in this fight or has left it. Undo that instead.'
            raise Rejection("duplicate_id", detail)
        if hero.defeated:
            raise Rejection("defeated", f"{hero.sheet.name} is down, and can't join a fight.")
        joining += [Join(heroes.as_combatant(key, hero)), *heroes.condition_commands(key, hero)]
    plan = None if wanted.plan is None else find_plan(data, wanted.plan)
    joining += map(Join, combatants_of(data, plan, wanted.combatants))
    if not joining:
        raise Rejection("invalid_request", "Nobody would join. Give a `plan`, `combatants` or heroes of the `party`.")
    return [*joining, *notes_of(plan)]
