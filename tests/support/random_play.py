"""Random encounters and commands, as the JSON that a GM would send.

Commands are picked from the GM's state, so most are accepted. Every id, name, label and note is a fresh run of
letters, so a test can search for one in what somebody else was sent.
"""

from tests.support.random_sheets import STATS, TYPES, combat_figures, maybe, random_condition, random_save, word

SYSTEMS = ["count", "coop", "plain"]
NO_GAME = "no game"
GAMES = ["5e", "old-school", NO_GAME]
FEW_FIGHTS = [("count", 0, None), ("plain", 1, "5e"), ("coop", 2, "old-school"), ("count", 3, NO_GAME)]
"""A system, a seed and a game, with each system and each game in one at least. They are for tests that take seconds."""
OTHER_FIGHTS = [
    (system, seed, game)
    for system in SYSTEMS
    for seed, game in enumerate([None, *GAMES])
    if (system, seed, game) not in FEW_FIGHTS
]

COUNT_RULESETS = [
    "incrementing",
    "incrementing-variable",
    "incrementing-classes",
    {"extends": "incrementing-variable", "disruption": "manual", "least_cost": 2, "ticks_per_willpower": 2},
    {"extends": "incrementing", "actions": {"attack": None, "swift": None, "Shove": {"cost": "1d3", "minor": True}}},
]
COOP_RULESETS = ["coop", "coop", {"extends": "coop", "enemy_base": 20, "regroup_penalty": 1}]
RULESETS = {"count": COUNT_RULESETS, "coop": COOP_RULESETS, "plain": ["plain", "plain", "plain-sides"]}
CLASSES = ["fighter", "Thief", "rogue", "wizard", "Magic-User", "cleric"]
WHIP = {"name": "Whip", "speed": 1, "modes": [{"name": "Lash", "reach": 9, "damage": "1d4-1", "cost": "2d4"}]}
WEAPONS = ["longsword", "dagger", "spear", "shortbow", "Crossbow", WHIP]
CONDITIONS = ["prone", "blessed", "slowed"]


def random_encounter(rng, system, game=None):
    """A body for creating a fight. With one of `GAMES`, its sheets have abilities and all that goes with them."""
    sides = ["party"] * rng.randint(2, 4) + ["foes"] * rng.randint(1, 3) + [word(rng)] * rng.randint(0, 1)
    combatants = [_combatant(rng, system, side, with_abilities=game is not None) for side in sides]
    ruleset = rng.choice(RULESETS[system])
    if game not in (None, NO_GAME):
        ruleset = ({"extends": ruleset} if isinstance(ruleset, str) else ruleset) | {"game": game}
    encounter = {"name": "A random fight", "ruleset": ruleset, "combatants": combatants}
    if system == "coop" and rng.random() < 0.7:
        encounter["coops"] = [{"coop": "first", "members": [each["id"] for each in combatants[:2]]}]
    return encounter


def random_command(rng, state):
    """One command for the fight as `state` shows it. An ended fight is most often reopened."""
    if state["status"] == "ended":
        return rng.choice([{"type": "undo"}] * 3 + [_note(rng, state), {"type": "redo"}])
    if state["status"] == "setup" and rng.random() < 0.4:
        return {"type": "start"}
    if state.get("redo_step") and rng.random() < 0.4:
        return {"type": "redo"}
    makers = _ANY_TIME | (_COOP_ANY_TIME if state["system"] == "coop" else {})
    if state["status"] == "running":
        makers |= _RUNNING | _BY_SYSTEM[state["system"]] | (_COMBAT if _has_abilities(state) else {})
    while True:
        try:
            return rng.choices(list(makers), list(makers.values()))[0](rng, state)
        except _Nobody:
            continue


class _Nobody(Exception):
    """No combatant fits this kind of command just now."""


def _pick(rng, state, fits=lambda each: True):
    """A combatant that fits; and now and then any at all, to meet the refusals."""
    careless = rng.random() < 0.02
    fitting = [each for each in state["combatants"] if careless or fits(each)]
    if not fitting:
        raise _Nobody
    return rng.choice(fitting)


def _standing(each):
    return not each["defeated"]


def _free(each):
    return _standing(each) and not each["action"]


def _action(each):
    return each["action"] or {}


def _enemy(rng, state, actor):
    return _pick(rng, state, lambda each: _standing(each) and each["side"] != actor["side"])["id"]


def _who(rng, actor):
    return {"group": actor["group"]} if actor.get("group") and rng.random() < 0.5 else {"actor": actor["id"]}


def _has_abilities(state):
    return any(each["sheet"].get("abilities") for each in state["combatants"])


def _combatant(rng, system, side, *, with_abilities):
    return _sheet(rng, system, side) | (combat_figures(rng) if with_abilities else {})


def _sheet(rng, system, side):
    sheet = {"id": word(rng), "name": word(rng).title(), "side": side}
    sheet |= maybe(rng, 0.85, hp=rng.randint(3, 30), class_=rng.choice(CLASSES))
    if side != "party":
        sheet |= maybe(rng, 0.3, hidden=True, quantity=rng.randint(2, 3)) | maybe(rng, 0.1, open_stats=True)
    if system != "coop":
        sheet |= maybe(rng, 0.8, weapons=rng.sample(WEAPONS, rng.randint(1, 3)), defense=rng.randint(8, 16))
        sheet |= maybe(rng, 0.5, resources={"Willpower": rng.randint(1, 9)}, attack_bonus=rng.randint(-1, 5))
        return sheet | maybe(
            rng, 0.3, armor=2, resists=["Slashing"], flurry=rng.randint(2, 4), swift=True, cost_modifiers={"move": -2}
        )
    sheet |= maybe(rng, 0.8, ac=rng.randint(0, 9), damage=rng.choice(["1d6", "2d4+1", 2]))
    if side != "party":
        return sheet | {"hd": rng.choice([1, 2, 6, "3+1", "1/2"])}
    bonuses = maybe(rng, 0.4, dex_bonus=rng.randint(-1, 3), int_bonus=rng.randint(-2, 2), fatigue=5, mastery="skilled")
    return sheet | {"luck": rng.randint(3, 18)} | bonuses


# Every system


def _join(rng, state):
    if len(state["combatants"]) > 12:
        raise _Nobody
    side = rng.choice(["party", "foes", word(rng)])
    return {"type": "join", "combatant": _combatant(rng, state["system"], side, with_abilities=_has_abilities(state))}


def _edit(rng, state):
    changes = [
        {"hp": rng.choice([0, 1, 12, None])},
        {"max_hp": rng.randint(1, 40)},
        {"hidden": rng.random() < 0.5},
        {"hidden": rng.random() < 0.5},
        {"open_stats": rng.random() < 0.5},
        {"name": word(rng).title()},
        {"side": rng.choice(["party", "foes"])},
        {"class": rng.choice([*CLASSES, None]), "group": None},
    ]
    if state["system"] != "coop":
        changes += [{"weapons": rng.sample(WEAPONS, rng.randint(0, 2))}, {"defense": rng.choice([12, None])}]
    else:
        changes += [{"ac": rng.choice([4, None])}, {"luck": rng.randint(3, 18)}, {"hd": rng.choice([2, None])}]
    return {"type": "edit", "actor": _pick(rng, state)["id"], "changes": rng.choice(changes)}


def _leave(rng, state):
    return {"type": "leave", "actor": _pick(rng, state)["id"]}


def _hit_points(rng, state):
    return {"type": rng.choice(["damage", "heal"]), "target": _pick(rng, state)["id"], "amount": rng.randint(1, 9)}


def _defeat(rng, state):
    return {"type": "defeat", "target": _pick(rng, state, _standing)["id"]}


def _revive(rng, state):
    return {"type": "revive", "target": _pick(rng, state, lambda each: each["defeated"])["id"]}


def _add_condition(rng, state):
    modifiers = {rng.choice(["defense", "ac", "to_hit", "cost"]): rng.randint(-3, 3)}
    command = {"type": "add_condition", "target": _pick(rng, state)["id"], "name": rng.choice(CONDITIONS)}
    return command | maybe(rng, 0.7, duration=rng.randint(1, 5), modifiers=modifiers)


def _remove_condition(rng, state):
    target = _pick(rng, state, lambda each: each["conditions"])
    name = target["conditions"][0]["name"] if target["conditions"] else "prone"
    return {"type": "remove_condition", "target": target["id"], "name": name}


def _note(rng, state):
    return {"type": "note", "text": word(rng)} | maybe(rng, 0.5, secret=True)


def _about_the_fight(rng, state):
    """A note is withdrawn by a guess at its `seq`, which the rules can't check."""
    return rng.choice(
        [
            {"type": "configure", "player_upkeep": not state.get("player_upkeep")},
            {"type": "configure", "party": "party"},
            {"type": "rename", "name": word(rng)},
            {"type": "withdraw_note", "note": state.get("version") or 1},
        ]
    )


def _roll(rng, state):
    return {"type": "roll", "formula": rng.choice(["1d20", "4d6dl1"])} | maybe(rng, 0.5, label=word(rng), secret=True)


def _propose(rng, state):
    return {"type": "propose", "actor": _pick(rng, state, _free)["id"]} | maybe(rng, 0.8, label=word(rng))


def _undo(rng, state):
    return {"type": "undo"}


def _end(rng, state):
    return {"type": "end"}


def _cancel(rng, state):
    return {"type": "cancel", **_who(rng, _pick(rng, state, _action))}


def _outcome(rng):
    return rng.choice([{"hit": False}, {"hit": True, "damage": rng.randint(0, 12)}, {"heal": 3}, {"defeats": True}])


def _resolving(rng, state, actor):
    command, way = {"type": "resolve", "actor": actor["id"]}, rng.random()
    if way < 0.15:
        return command | {"outcomes": [{"target": _pick(rng, state)["id"], **_outcome(rng)} for _ in range(3)]}
    if way < 0.4 and _action(actor).get("target"):
        return command | {"outcome": _outcome(rng)}
    return command | maybe(rng, 0.2, dice={"attack": [rng.randint(1, 20)]})


def _declaring(rng, state, actor, action):
    abilities = [each for each in actor["sheet"].get("abilities", ()) if not each.get("reaction")]
    if abilities and rng.random() < 0.7:
        ability = rng.choice(abilities)
        command = {"type": "declare", "actor": actor["id"], "action": ability["name"]}
        return command | _aim(rng, state, actor, ability) | maybe(rng, 0.2, secret=True)
    command = {"type": "declare", **_who(rng, actor), "action": action}
    if action in ("spell", "cast"):
        command["targets"] = [_pick(rng, state)["id"] for _ in range(rng.randint(0, 3))]
    elif action not in ("move", "dash", "draw") and rng.random() < 0.95:
        command["target"] = _enemy(rng, state, actor)
    return command | maybe(rng, 0.2, label=word(rng), secret=True)


# Combat


def _aim(rng, state, actor, ability):
    if ability.get("targets") == "many":
        return {"targets": [_pick(rng, state)["id"] for _ in range(rng.randint(1, 4))]}
    if ability.get("targets") == "self":
        return {}
    return {"target": _pick(rng, state)["id"] if ability.get("heal") else _enemy(rng, state, actor)}


def _several(rng, state):
    return list({_pick(rng, state)["id"]: None for _ in range(rng.randint(1, 3))})


def _land_by_the_table(rng, state):
    """With what only the table sees."""
    actor = _pick(rng, state, lambda each: each["action"] and _is_due(state, each))
    targets = _action(actor).get("targets") or _several(rng, state)
    given = [{"advantage": True}, {"disadvantage": True}, {"saves": {targets[0]: rng.random() < 0.5}}]
    given += [{"resist": targets[:1]}, {"targets": _several(rng, state)}, {"all_strikes": True}]
    return {"type": "resolve", "actor": actor["id"]} | rng.choice(given)


def _is_due(state, actor):
    return state.get("turn") == actor["id"] or (_action(actor).get("due") or -1) == state.get("count")


def _reactions(each):
    return [ability for ability in each["sheet"].get("abilities", ()) if ability.get("reaction")]


def _react_by_ability(rng, state):
    actor = _pick(rng, state, lambda each: _standing(each) and _reactions(each))
    name = _reactions(actor)[0]["name"] if _reactions(actor) else "parry"
    return {"type": "react", "actor": actor["id"], "reaction": name, "target": _enemy(rng, state, actor)}


def _owed_save(rng, state):
    actor = _pick(rng, state, lambda each: each.get("owed"))
    return {"type": "save", "actor": actor["id"]} | maybe(rng, 0.2, success=rng.random() < 0.5)


def _call_save(rng, state):
    command = {"type": "call_save", "targets": _several(rng, state), "save": random_save(rng)}
    return command | maybe(rng, 0.5, label="Trap")


def _harm_several(rng, state):
    command = {"targets": _several(rng, state), "amount": rng.randint(1, 12)}
    return command | rng.choice(
        [{"type": "damage", "damage_type": rng.choice(TYPES)}, {"type": "heal", "temporary": True}, {"type": "heal"}]
    )


def _acting_condition(rng, state):
    repeat_save = {"stat": rng.choice(STATS), "dc": 12}
    command = {"type": "add_condition", "targets": _several(rng, state), **random_condition(rng)}
    return command | maybe(rng, 0.5, repeat_save=repeat_save)


def _adjust(rng, state):
    actor = _pick(rng, state, lambda each: each["resources"])
    resource = rng.choice([*actor["resources"]] or ["slot"])
    return {"type": "adjust", "actor": actor["id"], "resource": resource, "by": rng.choice([-1, 1, 2])}


def _rest(rng, state):
    return {"type": "rest", "kind": rng.choice(["short_rest", "long_rest"])} | maybe(
        rng, 0.5, targets=_several(rng, state)
    )


def _end_concentration(rng, state):
    return {"type": "end_concentration", "actor": _pick(rng, state, lambda each: each.get("concentrating"))["id"]}


# The count system


def _count_declare(rng, state):
    actor = _pick(rng, state, _free)
    weapons = actor["sheet"].get("weapons", [])
    bows = [weapon for weapon in weapons if weapon in ("shortbow", "Crossbow")]
    actions = ["attack"] * 4 + ["move", "dash", "spell", "spell", "draw"]
    actions += ["aimed_shot", "Rapid Shot"] if bows else ["charge"]
    actions += ["swift"] * 12 if actor.get("opening") and actor["sheet"].get("swift") else []
    command = _declaring(rng, state, actor, rng.choice(actions)) | maybe(rng, 0.1, with_=["draw"])
    if command["action"] == "attack" and "longsword" in weapons:
        command |= {"weapon": "longsword", "mode": rng.choice(["swing", "thrust", "stab", "club"])}
    elif rng.random() < 0.08:
        command |= {"cost": rng.randint(1, 6)} | maybe(rng, 0.5, action=word(rng))
    return command


def _count_resolve(rng, state):
    due = [id for id in state["order"] if _action(_find(state, id))["due"] == state["count"]]
    if not due:
        raise _Nobody
    actor = _find(state, due[0] if rng.random() < 0.7 else rng.choice(due))
    return _resolving(rng, state, actor) | maybe(rng, 0.3, repeat=True, close_quarters=True)


def _count_advance(rng, state):
    if any(_action(each).get("due") == state["count"] for each in state["combatants"]):
        return _count_resolve(rng, state)
    if state["awaiting"] and rng.random() < 0.6:
        return _count_declare(rng, state)
    return {"type": "advance"} | maybe(rng, 0.95, force=True) | maybe(rng, 0.2, to=state["count"] + rng.randint(1, 3))


def _wait(rng, state):
    until = state["count"] + rng.randint(1, 6)
    return {"type": "wait", **_who(rng, _pick(rng, state, _free))} | maybe(rng, 0.6, until=until)


def _count_retime(rng, state):
    actor = _pick(rng, state)
    field = "due" if actor["action"] and rng.random() < 0.8 else "ready_at"
    return {"type": "retime", "actor": actor["id"], field: state["count"] + rng.choice([-1, 0, 0, 0, 1, 4])}


def _disrupt(rng, state):
    return {"type": "disrupt", "target": _pick(rng, state, lambda each: _action(each).get("interruptible"))["id"]}


def _refocus(rng, state):
    actor = _pick(rng, state, lambda each: _standing(each) and _action(each).get("target"))
    distance = rng.choice(["adjacent", "near", "far"])
    return {"type": "refocus", "actor": actor["id"], "target": _enemy(rng, state, actor), "distance": distance}


def _react(rng, state):
    actor = _pick(rng, state, lambda each: _standing(each) and each["ready_at"] <= state["count"])
    command = {"type": "react", "actor": actor["id"], "reaction": "opportunity_attack"}
    return command | {"target": _enemy(rng, state, actor)} | maybe(rng, 0.4, refocus=True, outcome=_outcome(rng))


def _willpower(rng, state):
    actor = _pick(rng, state, lambda each: _action(each).get("kind") == "spell" and any(each["resources"].values()))
    return {"type": "spend", "actor": actor["id"], "resource": "willpower", "amount": rng.randint(1, 2)}


# Rounds, and the coop system


def _find(state, id):
    return next(each for each in state["combatants"] if each["id"] == id)


def _whose_turn(state):
    if state.get("turn") is None:
        raise _Nobody
    return _find(state, state["turn"])


def _coop_declare(rng, state, actor=None):
    actor = actor or _pick(rng, state, _free)
    command = _declaring(rng, state, actor, rng.choice(["attack"] * 4 + ["cast", "move"]))
    pool = next((coop for coop in state.get("coops", ()) if actor["id"] in coop["members"]), {})
    may_sneak = pool.get("sneak_attacks_left") and actor.get("class") in ("Thief", "rogue")
    return command | maybe(rng, 0.7 if may_sneak and command["action"] == "attack" else 0, sneak=True)


def _coop_turn(rng, state):
    actor = _whose_turn(state)
    return _resolving(rng, state, actor) if actor["action"] else _coop_declare(rng, state, actor)


def _combat_move(rng, state):
    actor = _whose_turn(state)
    if _action(actor).get("name") != "attack" or not _action(actor)["target"] or not actor.get("moves_left"):
        raise _Nobody
    command = {"type": "spend", "actor": actor["id"], "coefficient": rng.choice(["ac", "ac", "ac", "to_hit", "morale"])}
    return command | maybe(rng, 0.6, outcome={"hit": True}) | maybe(rng, 0.2, subject=_pick(rng, state)["id"])


def _pass_turn(rng, state):
    return {"type": "advance"}


def _player(each):
    return "hd" not in each["sheet"]


def _coop_retime(rng, state):
    return {"type": "retime", "actor": _pick(rng, state, _player)["id"], "initiative": rng.randint(0, 40)}


def _form_coop(rng, state):
    players = [each["id"] for each in state["combatants"] if _player(each) and each["side"] == "party"]
    if len(players) < 2:
        raise _Nobody
    members = rng.sample(players, rng.randint(2, len(players)))
    command = {"type": "form_coop", "coop": rng.choice(["first", "second"]), "members": members}
    return command | maybe(rng, 0.3, favor=members[-1:])


def _engage(rng, state):
    actor = _pick(rng, state, _player)
    target = _pick(rng, state, lambda each: _standing(each) and not _player(each) and each["side"] != actor["side"])
    return {"type": "engage", "actor": actor["id"], "target": target["id"]}


# Each maker, with its weight.
_ANY_TIME = {
    _join: 2,
    _edit: 4,
    _leave: 0.7,
    _hit_points: 4,
    _defeat: 1,
    _revive: 4,
    _add_condition: 3,
    _remove_condition: 1,
    _note: 1,
    _undo: 3,
    _about_the_fight: 0.8,
    _roll: 0.4,
}
_RUNNING = {_cancel: 2, _end: 0.4, _propose: 0.5}
_COMBAT = {
    _land_by_the_table: 5,
    _react_by_ability: 3,
    _owed_save: 15,
    _call_save: 1.5,
    _harm_several: 3,
    _acting_condition: 2,
    _adjust: 1,
    _rest: 0.5,
    _end_concentration: 1,
}
_COUNT = {
    _count_declare: 20,
    _count_resolve: 25,
    _count_advance: 20,
    _wait: 2,
    _count_retime: 3,
    _disrupt: 1.5,
    _refocus: 3,
    _react: 4,
    _willpower: 5,
}
_COOP_ANY_TIME = {_form_coop: 2, _engage: 2}
_IN_ROUNDS = {_refocus: 1.5}
_COOP = {_coop_turn: 45, _coop_declare: 6, _combat_move: 25, _pass_turn: 8, _coop_retime: 2}
_PLAIN = {_coop_turn: 55, _coop_declare: 6, _pass_turn: 8, _coop_retime: 2}
_BY_SYSTEM = {"count": _COUNT, "coop": _COOP | _IN_ROUNDS, "plain": _PLAIN | _IN_ROUNDS}
