"""A real fight for generated cases to land on, so that they get past 401, 404 and unknown names."""

import random
from pathlib import Path

from tests.support.random_play import GAMES, random_command, random_encounter
from tests.support.service import ADMIN_KEY
from upcount.rules.presets import PRESETS

_EXAMPLES = sorted((Path(__file__).parents[2] / "examples").iterdir())
_NAMING_A_COMBATANT = (
    *("actor", "target", "subject", "opponent"),
    *("targets", "members", "favor", "keep", "combatants", "resist", "party"),
)
_WORDS = {
    "ruleset": PRESETS,
    "compare": PRESETS,
    "side": ("party", "foes"),
    "class": ("fighter", "thief", "wizard", "cleric"),
    "action": ("attack", "move", "charge", "spell", "cast", "swift"),
    "with": ("draw",),
    "weapon": ("longsword", "dagger", "shortbow"),
    "weapons": ("longsword", "dagger", "shortbow"),
    "mode": ("swing", "stab"),
    "reaction": ("opportunity_attack",),
    "resource": ("willpower", "slot", "breath"),
    "stat": ("dex", "con", "spells"),
    "formula": ("1d20", "100d1000", "4d6dl1"),
    "from": ("one", "5e-ghoul", "old-school-troll"),
    "plan": ("one",),
    "filename": ("a.csv", "a.yaml", "a.txt"),
    "coefficient": ("ac", "to_hit"),
    "damage": ("1d6", "100d1000", "1d4-9"),
    "cost": ("1d6", "100d1000", "1d4-9"),
    "hd": ("3+1", "1/2"),
    "mastery": ("skilled",),
    "events": ("declared", "resolved"),
}
_SELDOM_RIGHT = ("expect", "dice", "If-Match", "Last-Event-ID")
_READS = ("get_state", "list_events", "get_choices", "get_advice", "get_view", "get_report")


class Stage:
    def __init__(self, caller, rng, opened):
        self.caller, self.id, self.state = caller, opened["id"], opened["state"]
        # Play depends on the service's dice, so it must not draw on the generator that aims.
        self.rng, self._players = random.Random(rng.random()), random.Random(rng.random())
        self.gm = opened["gm_token"]
        ids = [one["id"] for one in self.state["combatants"]]
        self.player = self._post("issue_token", {"role": "player", "combatants": ids}).json()["token"]

    @classmethod
    def set(cls, caller, rng, system):
        encounter = random_encounter(rng, system, rng.choice([None, *GAMES]))
        return cls(caller, rng, caller.ask("create_encounter", body=encounter).json())

    def start(self):
        self.state = self._post("send_commands", {"type": "start"}).json()["state"]

    def play(self, steps):
        for _ in range(steps):
            self.state = self.caller.ask("get_state", id=self.id).json()
            self._post("send_commands", random_command(self._players, self.state))

    def read_everything(self):
        """What was accepted must not break any later view of it."""
        for operation in _READS:
            for token in (self.gm, self.player):
                self.caller.ask(operation, token, id=self.id)
        self._post("simulate", {"runs": 1})
        exported = self.caller.ask("export_encounter", id=self.id).content
        imported = self.caller.ask("import_encounter", body=exported)
        assert imported.status_code == 201, imported.text

    def token(self):
        return self.rng.choice([ADMIN_KEY] * 10 + [self.gm, self.gm, self.player, self.player, "wrong"])

    def aim(self, case, *, squarely=False):
        """Swap most made-up names for real ones. Types are left as generated, right or wrong.

        With `squarely`, nothing in its path or its headers keeps it from the route.
        """
        case.path_parameters = {
            name: self._real(name) if self.rng.random() < 0.9 or squarely else value
            for name, value in (case.path_parameters or {}).items()
        }
        if case.path.startswith("/v1/games/") and self.rng.random() < 0.9:
            case.path_parameters = {"name": self.rng.choice(["5e", "old-school"])}
        case.query, case.body = self._aimed(case.query), self._aimed(case.body)
        case.headers = {} if squarely else self._aimed(dict(case.headers))
        if self.rng.random() < 0.5 or squarely:
            self._give_a_real_file(case)
        if case.path.endswith("/commands") and self.rng.random() < 0.8:  # few of its parameters go together
            case.query = self.rng.choice([{}, {"dry_run": "true"}, {"view": "true", "auto_advance": "true"}])
        if case.path.endswith("/simulations") and isinstance(case.body, dict):
            runs = case.body.setdefault("runs", 2)
            case.body["runs"] = 2 if type(runs) is int and 2 < runs <= 10_000 else runs  # more would only take longer
        return case

    def _give_a_real_file(self, case):
        if case.path == "/v1/imports":
            case.body = self.caller.ask("export_encounter", id=self.id).content
        elif case.path == "/v1/campaign-imports":
            case.body = self.caller.ask("export_campaign", id=self.id).content
        elif case.path in ("/v1/drafts", "/v1/campaigns/{id}/imports"):
            example = self.rng.choice(_EXAMPLES)
            case.body, case.query = example.read_bytes(), {"filename": example.name}

    def _real(self, parameter):
        match parameter:
            case "id":
                return self.id
            case "name":
                return self.rng.choice(PRESETS)
            case "monster_id":
                return "5e-ghoul"
            case "token_id":
                return self._post("issue_token", {"role": "spectator"}).json()["id"]
            case "webhook_id":
                return self._post("add_webhook", {"url": self.caller.receiver}).json()["id"]
        raise AssertionError(f"Nothing here makes a real {parameter}.")

    def _words_for(self, field):
        combatants = self.state["combatants"]
        if field in ("action", "reaction"):
            abilities = (ability["name"] for one in combatants for ability in one["sheet"].get("abilities", ())[1:2])
            return [*_WORDS[field], *abilities]
        return [one["id"] for one in combatants] if field in _NAMING_A_COMBATANT else _WORDS.get(field)

    def _aimed(self, value, field=None):
        rng = self.rng
        words = self._words_for(field)
        if words and (isinstance(value, str) or field in ("ruleset", "compare")) and rng.random() < 0.9:
            return words[int(rng.random() * len(words))]
        if field in ("version", "after", "step") and type(value) is int and rng.random() < 0.7:
            return 1 + int(rng.random() * self.state["version"])
        if isinstance(value, list):
            return [self._aimed(item, field) for item in value]
        if isinstance(value, dict):
            kept = [name for name in value if name not in _SELDOM_RIGHT or rng.random() < 0.2]
            return {name: self._aimed(value[name], name) for name in kept}
        return value

    def _post(self, operation, body):
        return self.caller.ask(operation, id=self.id, body=body)
