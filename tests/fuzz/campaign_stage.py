"""A real campaign for generated cases to land on. It has something of each kind, under the key "one"."""

import random

from tests.fuzz.caller import OPERATIONS
from tests.fuzz.stage import Stage
from tests.support.campaigns import ANN, BO, END, GHOUL, ORC, START

_PLAN = {"name": "Crypt", "combatants": [{"from": "one", "side": "dead"}]}
_GOOD_BODIES = {
    "create_campaign": {"name": "New", "ruleset": "coop"},
    "change_campaign": {"switches": []},
    "save_hero": BO,
    "change_hero": {"hp": 3},
    "save_campaign_monster": GHOUL,
    "save_plan": _PLAN,
    "open_fight": {"plan": "one"},
    "send_reinforcements": {"plan": "one", "party": ["one"]},
    "take_rest": {"kind": "long_rest", "party": ["one"]},
    "issue_campaign_token": {"role": "player"},
    "change_campaign_token": {"name": "Cy"},
    "redeliver_in_campaign": {},
    "simulate_plan": {"plan": "one", "runs": 2},
}


class CampaignStage(Stage):
    """Its fight is running, without the hero "one"."""

    def __init__(self, caller, rng, system):
        self.caller, self.rng = caller, random.Random(rng.random())
        ruleset = {"extends": "incrementing" if system == "count" else system, "game": rng.choice(["5e", "old-school"])}
        opened = caller.ask("create_campaign", body={"name": "Barrow", "ruleset": ruleset}).json()
        self.id, self.gm = opened["id"], opened["gm_token"]
        for operation, key, body in [
            ("save_hero", "ann", ANN),
            ("save_hero", "one", BO),
            ("save_campaign_monster", "one", GHOUL),
            ("save_campaign_ability", "one", {"name": "Bite", "damage": ["1d6"]}),
            ("save_plan", "one", _PLAN),
        ]:
            saved = caller.check(OPERATIONS[operation].Case(path_parameters={"id": self.id, "key": key}, body=body))
        self._edit = saved.headers["etag"][0].strip('"')
        self.player = self._post("issue_campaign_token", {"role": "player", "combatants": ["one"]}).json()["token"]
        self.state = self._post("open_fight", {"combatants": [ORC], "party": ["ann"]}).json()["state"]
        caller.ask("send_commands", id=self.state["id"], body=START)

    def start(self):
        pass

    def play(self, steps):
        pass

    def read_everything(self):
        for operation in ("get_campaign", "list_fights", "get_party_figures", "list_campaign_changes", "list_plans"):
            for token in (self.gm, self.player):
                self.caller.ask(operation, token, id=self.id)
        self.caller.ask("search_campaign_monsters", id=self.id)
        exported = self.caller.ask("export_campaign", id=self.id)
        if exported.status_code == 200:
            imported = self.caller.ask("import_campaign", body=exported.content)
            assert imported.status_code == 201, imported.text

    def aim(self, case, *, squarely=False):
        if case.path == OPERATIONS["open_fight"].path:
            self.caller.ask("send_commands", id=self.state["id"], body=END)
        return super().aim(case, squarely=squarely)

    def sure_to_succeed(self, case):
        """Few generated cases would."""
        case, name = self.aim(case, squarely=True), case.operation.definition.raw["operationId"]
        case.query = {}
        if name in _GOOD_BODIES:
            case.body = _GOOD_BODIES[name]
        elif name == "add_campaign_webhook":
            case.body = {"url": self.caller.receiver}
        elif name == "import_monsters":
            case.body, case.query = b"Name,HP\nRat,2\n", {"filename": "rats.csv"}
        return case

    def _words_for(self, field):
        return ["one"] if field in ("party", "combatants") else super()._words_for(field)

    def _real(self, parameter):
        match parameter:
            case "token_id":
                return self._post("issue_campaign_token", {"role": "spectator"}).json().get("id", "none")
            case "webhook_id":
                return self._post("add_campaign_webhook", {"url": self.caller.receiver}).json().get("id", "none")
        return {"id": self.id, "key": "one", "encounter_id": self.state["id"], "version": self._edit}[parameter]
