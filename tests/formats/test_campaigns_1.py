"""A campaign as it was first stored, which every later Upcount must open whole. Never make these files again.

`served.json` has the tokens, and an outline of the campaign as it was served at the time.
"""

import json
from pathlib import Path

from tests.formats.samples import restore
from tests.support.api import Seat
from tests.support.campaigns import END, CampaignSeat, damage, seat_at

SAMPLES = Path(__file__).parent / "campaigns-1"


def served():
    return json.loads((SAMPLES / "served.json").read_text(encoding="utf-8"))


def only(rows, *fields):
    return [{name: row.get(name) for name in fields} for row in rows]


async def outline(gm):
    state = await gm.get()
    return {
        "settings": only([state], "name", "ruleset", "switches"),
        "party": only(state["party"], "id", "hp", "max_hp", "resources", "conditions", "defeated", "fate"),
        "fights": only((await gm.get("/encounters"))["encounters"], "name", "status", "party", "others", "plan"),
        "figures": only((await gm.get("/figures"))["party"], "id", "fights", "defeats", "damage_taken"),
        "library": [
            await gm.get(path) for path in ("/monsters/ghoul", "/monsters/rat", "/abilities/bite", "/plans/crypt")
        ],
    }


async def assert_whole_and_playable(api, gm):
    assert await outline(gm) == served()["outline"]
    await Seat(api.http, (await gm.get())["current"], gm.token).send(damage("ann", 1), END)
    assert (await gm.open(plan="crypt")).opened["state"]["combatants"][0]["hp"] == 10


async def test_an_export_imports(api):
    opened = await api.post("/v1/campaign-imports", (SAMPLES / "export.jsonl").read_bytes())
    await assert_whole_and_playable(api, seat_at(api, opened))


async def test_a_backup_restores_with_its_tokens_and_receipts(api):
    await restore(api, SAMPLES)
    gm, player = (CampaignSeat(api.http, served()["id"], served()[name]) for name in ("gm_token", "player_token"))
    assert (await Seat(api.http, (await player.get())["current"], player.token).get("/me"))["combatants"] == ["ann"]
    reused = await gm.call("PATCH", "", {"name": "Another"}, {"Idempotency-Key": "last"})
    assert reused.refusal == (422, "idempotency_key_reused")
    await assert_whole_and_playable(api, gm)
