"""The odds of the rest of a fight, and of a fight that a campaign could open."""

from aiohttp import web

from upcount.api.access import campaign_of, context_of, service_of
from upcount.api.bodies import body_of, reply
from upcount.api.routing import CAMPAIGN, ENCOUNTER, Routes
from upcount.campaigns import fights as campaign_fights
from upcount.encounters.rejection import telling_refusals
from upcount.encounters.worker import in_worker
from upcount.rules.fight import AnyFight
from upcount.simulation.starting_points import starting_points
from upcount_schemas.simulation import NewPlanSimulation, NewSimulation, Simulation

routes = Routes()


@routes.add("POST", f"{ENCOUNTER}/simulations", "gm", {200: Simulation}, body=NewSimulation)
async def simulate(request: web.Request) -> web.Response:
    """Play the rest of the fight many times with simple tactics, and give the odds.

    Nothing is stored. After 20 seconds the answer has the runs so far. While another is playing, the answer is 429.
    """
    service, encounter = service_of(request), context_of(request).encounter
    wanted: NewSimulation = await body_of(request, NewSimulation)
    version = encounter.reached(wanted.version or encounter.now.version)
    with telling_refusals():
        fights = await in_worker(starting_points, (await service.registry.at(encounter, version)).fight, wanted.compare)
    return reply(await service.simulator.run(fights, runs=wanted.runs, seed=wanted.seed))


@routes.add("POST", f"{CAMPAIGN}/simulations", "gm", {200: Simulation}, body=NewPlanSimulation)
async def simulate_plan(request: web.Request) -> web.Response:
    """Find how hard a plan, or any combatants, would be for the party as it stands and on the house rules.

    Nothing is stored. It waits for any other simulation. A later request by the same token ends this one with 409.
    """
    service, (_, seat, campaign) = service_of(request), campaign_of(request)
    wanted: NewPlanSimulation = await body_of(request, NewPlanSimulation)

    async def prepare() -> list[AnyFight]:
        fight = await campaign_fights.preview(service.campaigns, campaign, wanted)
        with telling_refusals():
            return await in_worker(starting_points, fight, wanted.compare)

    asker = campaign.id, seat.id
    return reply(
        await service.simulator.run_latest(asker, prepare, runs=wanted.runs, seed=wanted.seed, seconds=wanted.seconds)
    )
