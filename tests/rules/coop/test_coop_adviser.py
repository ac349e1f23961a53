"""The adviser's splits, and what it says that they cost."""

import heapq
import random
from itertools import combinations, count

import pytest

from tests.support.coop import laid, monster, player, started
from tests.support.table import Table
from upcount.rules.coop.regrouping import cheapest_plan
from upcount.rules.dice import seeded
from upcount.rules.play import play
from upcount.rules.refusal import Refused
from upcount.shapes import convert
from upcount_schemas.commands import Command, FormCoop


def party(seed, size):
    """Random players in random coops, who have spent some moves."""
    rng = random.Random(seed)
    ids = [f"p{number}" for number in range(size)]
    classes = ["fighter", "fighter", "thief", "wizard", "cleric"]
    sheets = [
        {"id": id, "name": id, "side": "party", "class": rng.choice(classes), "luck": rng.randint(1, 18)}
        | {"int_bonus": rng.randint(-4, 2)}
        for id in ids
    ]
    homes = {id: rng.randrange(size // 2 + 1) for id in ids}
    groups = [[id for id in ids if homes[id] == home] for home in range(size // 2)]
    coops = [{"coop": f"Coop {n}", "members": members} for n, members in enumerate(groups, 1) if len(members) > 1]
    table = Table("coop", *sheets, monster("rat"), coops=coops, seed=str(seed))
    table.do("start")
    for _ in range(rng.randrange(12)):
        actor = table.fight.turn
        table.send(
            {"type": "declare", "actor": actor, "action": "attack", "target": "rat"},
            {"type": "spend", "actor": actor, "coefficient": "ac", "outcome": {"hit": False}, "optional": True},
            {"type": "advance"},
        )
    return table


def advice(table, among=None):
    return table.system.advise(table.fight, "party", among or table.fight.combatants)


def after(fight, commands):
    return play(fight, commands, step=2, source=seeded(""), draws=0).fight


def shape(fight):
    return frozenset(frozenset(coop.members) for coop in fight.coops.values())


def pools_in(table, fight):
    """The moves left in each pool, by the state."""
    state = table.system.state(fight)
    alone = {frozenset([each.id]): each.moves_left for each in state.combatants if not each.monster and not each.coop}
    return alone | {frozenset(coop.members): coop.moves_left for coop in state.coops}


def lost(before, fight):
    return {id: each.initiative - fight.combatants[id].initiative for id, each in before.combatants.items()}


def every_reachable_split(table):
    """Try every `form_coop` there is, cheapest first: (cost, fight) for each split."""
    ids = [id for id in table.fight.combatants if id != "rat"]
    subsets = [members for size in range(2, len(ids) + 1) for members in combinations(ids, size)]
    tick = count()
    queue, found = [(0, next(tick), table.fight)], {}
    while queue:
        cost, _, fight = heapq.heappop(queue)
        if shape(fight) not in found:
            found[shape(fight)] = cost, fight
            for name in [*fight.coops, f"new {next(tick)}"]:
                for members in subsets:
                    changed = after(fight, [FormCoop(name, members)])
                    if shape(changed) not in found:
                        heapq.heappush(queue, (sum(lost(table.fight, changed).values()), next(tick), changed))
    return list(found.values())


@pytest.mark.parametrize("seed", range(12))
def test_the_advice_is_the_best_that_any_commands_can_do(seed):
    table = party(seed, 4 + seed % 2)
    truth = sorted((-sum(pools_in(table, fight).values()), cost) for cost, fight in every_reachable_split(table))
    advised = [(-split.moves_left, split.initiative_cost) for split in advice(table).splits]
    assert advised[:5] == truth[:5]
    for moves, cost in truth:
        assert any(best <= moves and price <= cost for best, price in advised)


@pytest.mark.parametrize("coops", [[], ["ab"], ["abc"], ["ab", "cd"], ["abc", "de"], ["abcd"], ["abcde"]], ids=str)
def test_every_split_that_can_be_reached_is_planned_at_its_least_cost(coops):
    table = started(*map(player, "abcde"), **{members: list(members) for members in coops})
    now = {members: tuple(members) for members in coops}
    reachable = every_reachable_split(table)
    assert len(reachable) == (51 if coops else 52)  # of 52 splits, all but everyone alone
    for cost, fight in reachable:
        plan = cheapest_plan(now, [coop.members for coop in fight.coops.values()], coops, tries=48)
        assert shape(after(table.fight, [FormCoop(*step) for step in plan.steps])) == shape(fight)
        assert 4 * len(plan.paying) == cost


@pytest.mark.parametrize(("seed", "size"), [*((seed, 6 + seed % 3) for seed in range(15)), (1, 9), (2, 30), (3, 499)])
def test_each_splits_commands_bring_it_about_at_its_cost(seed, size):
    table = party(seed, size)
    given = advice(table)
    assert given.exhaustive == (size <= 8)
    assert [split.commands for split in given.splits if split.current] == [()]
    assert [split.moves_left for split in given.splits] == sorted(split.moves_left for split in given.splits)[::-1]
    for split in given.splits:
        fight = after(table.fight, convert(split.commands, list[Command]))
        assert pools_in(table, fight) == {frozenset(pool.members): pool.moves_left for pool in split.pools}
        losses = lost(table.fight, fight)
        assert sum(losses.values()) == split.initiative_cost
        assert tuple(id for id in losses if losses[id]) == split.regrouped


def test_fighters_do_best_among_themselves():
    table = started(player("a", "fighter", [1, 1]), player("b", "fighter", [1, 1]), player("c", "thief", [2]))
    best = advice(table).splits[0]
    assert ([pool.members for pool in best.pools], best.moves, best.initiative_cost) == ([("a", "b"), ("c",)], 6, 8)


def test_moves_that_nobody_stands_to_spend_do_not_rank():
    table = started(player("a", "fighter", [1, 1]), player("b", "fighter", [1, 1]), player("c", "thief", [2]))
    table.do("defeat", target="a")
    table.do("defeat", target="b")
    assert [pool.members for pool in advice(table).splits[0].pools] == [("a", "b", "c")]


def test_advice_says_nothing_of_anyone_else():
    table = started(player("a"), player("b"), player("spy", dice=[6, 6, 1]), all=["a", "b", "spy"])
    given = advice(table, ["a", "b"])
    assert "spy" not in repr(given)
    assert given.splits[0].moves == 1


def test_there_is_no_advice_before_the_roll():
    with pytest.raises(Refused) as refused:
        advice(laid(player("a")))
    assert refused.value.code == "wrong_status"
