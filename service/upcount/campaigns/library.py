"""The GM's own monsters, abilities and plans."""

import asyncio
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import partial
from itertools import count

import msgspec
from msgspec.structs import asdict, replace

from upcount import bestiary
from upcount.campaigns.events import MonstersImported, decode_hero
from upcount.campaigns.lineup import Lineup, OwnMonsters, combatants_of, trial_fight
from upcount.campaigns.registry import Campaign, Campaigns
from upcount.campaigns.state import CampaignData
from upcount.campaigns.steps import ChangeRequest, Committed, PendingStep, check_limits, commit
from upcount.encounters.directory import matches
from upcount.encounters.large_json import json_pieces
from upcount.encounters.rejection import Rejection
from upcount.encounters.worker import in_worker
from upcount.rules.names import fold, hint, slug
from upcount_schemas.abilities import Ability
from upcount_schemas.bestiary import Monster
from upcount_schemas.campaigns import AbilityPage, MonstersAdded, NewMonster, Plan, Plans, SavedAbility, Section
from upcount_schemas.sheets import NewCombatant
from upcount_schemas.stored import to_stored
from upcount_schemas.values import MAX_NAME, MAX_SHEET_BYTES

SINGULAR: dict[Section, str] = {"party": "hero", "monsters": "monster", "abilities": "ability", "plans": "plan"}
_IMPORTED_BYTES_A_STEP = 2 * 2**20
_IMPORTED_BETWEEN_PAUSES = 200


class _Named(msgspec.Struct):
    name: str


def find(data: CampaignData, section: Section, key: str) -> bytes:
    items = data.sections[section]
    if key not in items:
        near = hint(key, items) if len(items) <= 1000 else ""
        raise Rejection("not_found", f'This campaign has no {SINGULAR[section]} "{key}".{near}')
    return items[key]


def remove(step: PendingStep, section: Section, key: str) -> None:
    step.save(section, key, msgspec.json.decode(find(step.data, section, key), type=_Named).name, None)


def save_monster(step: PendingStep, key: str, new: NewMonster) -> Monster:
    sheet = replace(new, side="monsters", group=None, opponent=None)
    trial_fight(step.data, Lineup(new.name, {}, [NewCombatant(**asdict(sheet))]))
    monster = to_stored(sheet, Monster)
    step.save("monsters", key, new.name, msgspec.json.encode(monster))
    return monster


def save_ability(step: PendingStep, key: str, ability: Ability) -> Ability:
    encoded = msgspec.json.encode(ability)
    if len(encoded) > MAX_SHEET_BYTES:
        raise Rejection("limit_exceeded", f"{ability.name} is past the limit of {MAX_SHEET_BYTES // 1024} kB.")
    step.save("abilities", key, ability.name, encoded)
    return ability


def save_plan(step: PendingStep, key: str, plan: Plan) -> Plan:
    check_id(plan.id, key)
    others, party = combatants_of(step.data, None, plan.combatants), step.data.party
    faced = {one.opponent: decode_hero(party[one.opponent]) for one in others if one.opponent and one.opponent in party}
    trial_fight(step.data, Lineup(plan.name, faced, others))
    plan = replace(plan, id=None)
    step.save("plans", key, plan.name, b"".join(json_pieces(plan)))
    return plan


def check_id(given: str | None, key: str) -> None:
    if given not in (None, key):
        raise Rejection("invalid_request", f'`id` is "{given}", but the path says "{key}". Leave it out.')


def plans(data: CampaignData) -> Plans:
    return Plans(tuple(Plan(**msgspec.json.decode(plan), id=key) for key, plan in data.sections["plans"].items()))


def abilities(data: CampaignData, query: str, start: int, limit: int) -> AbilityPage:
    stored = data.sections["abilities"]
    names = ((fold(msgspec.json.decode(ability, type=_Named).name), key) for key, ability in stored.items())
    keys = [key for name, key in sorted(names) if matches(query, name)]
    page = (SavedAbility(key, msgspec.json.decode(stored[key], type=Ability)) for key in keys[start : start + limit])
    return AbilityPage(tuple(page), str(start + limit) if start + limit < len(keys) else None)


async def monster_index(campaign: Campaign) -> bestiary.MonsterIndex:
    data = campaign.now
    revision = data.monsters_revision, len(data.sections["monsters"])
    source, index = campaign.derived.get("monsters", (None, None))
    if source != revision:
        index = await in_worker(bestiary.MonsterIndex, OwnMonsters(data))
        campaign.derived["monsters"] = revision, index
    assert isinstance(index, bestiary.MonsterIndex)
    return index


async def add_monsters(
    campaigns: Campaigns,
    campaign: Campaign,
    request: ChangeRequest,
    filename: str,
    monsters: Sequence[Monster],
    warnings: Sequence[str],
) -> Committed:
    """A large file takes several steps. No monster is added twice, so an import that is cut short can be sent again."""
    names = await in_worker(lambda: {msgspec.json.encode(one): one.name for one in monsters})
    present = set(campaign.now.sections["monsters"].values())
    missing = [value for value in names if value not in present]
    check_limits(campaign.now, "monsters", len(missing), sum(map(len, missing)))
    if left_out := len(monsters) - len(missing):
        warnings = [*warnings, f"{left_out:,} were left out, as the campaign has them already, figure for figure."]
    batches = _in_batches(missing)

    async def decide(step: PendingStep, batch: list[bytes]) -> MonstersAdded:
        own = step.data.sections["monsters"]
        there = set(own.values())
        if adding := [value for value in batch if value not in there]:
            step.add(MonstersImported(filename))
        for value, key in zip(adding, _free_keys([names[value] for value in adding], own), strict=True):
            step.save("monsters", key, names[value], value)
            if len(step.events) % _IMPORTED_BETWEEN_PAUSES == 0:
                await asyncio.sleep(0)  # other tables' commands go in between
        return MonstersAdded(len(missing), tuple(warnings))

    # The first step is the one that If-Match guards, and the last is the one that leaves a receipt.
    for batch in batches[:-1]:
        await commit(campaigns, campaign, request._replace(key=None), partial(decide, batch=batch))
        request = request._replace(versions=None)
    return await commit(campaigns, campaign, request, partial(decide, batch=batches[-1]))


def _in_batches(values: list[bytes]) -> list[list[bytes]]:
    batches: list[list[bytes]] = [[]]
    size = 0
    for value in values:
        if size > _IMPORTED_BYTES_A_STEP:
            batches.append([])
            size = 0
        batches[-1].append(value)
        size += len(value)
    return batches


def _free_keys(names: list[str], taken: Container[str]) -> Iterator[str]:
    """A key for each name: `giant-rat`, and then `giant-rat-2`. Each is looked for in `taken` only when it is due."""
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for name in names:
        stem = slug(name)[: MAX_NAME - 10] or "monster"
        keys = (stem if number == 1 else f"{stem}-{number}" for number in numbers[stem])
        yield next(key for key in keys if key not in taken)
