"""A GM's step together with the advance that would follow it, so that one tap is one round trip."""

from collections.abc import Sequence

import msgspec

from upcount.encounters.commands import Answer, SendOptions, send
from upcount.encounters.registry import Registry
from upcount.encounters.rejection import Rejection
from upcount.encounters.seats import Caller
from upcount.encounters.visibility import sees_all
from upcount.encounters.worker import compute, weight_of
from upcount.rules.choices import next_step
from upcount.rules.history import changes_the_fight
from upcount_schemas.commands import Command


async def send_and_advance(
    registry: Registry, id: str, caller: Caller, commands: Sequence[Command], options: SendOptions
) -> list[Answer]:
    """Send a step, and then continue it with the next one if that is a quiet advance.

    None follows a note, an undo or a redo, which can't be continued. After an undo it would also lose the redo.
    """
    is_known_gm = (await registry.cached(id)).seating.is_gm(caller)
    if not is_known_gm and not sees_all((await registry.current(id)).seating.seat_of(caller)):
        raise Rejection("forbidden", "Only the GM can ask for `auto_advance`.")
    answer = await send(registry, id, caller, commands, options)
    if not answer.transition or not changes_the_fight(answer.transition.step.events) or not sees_all(answer.seat):
        return [answer]
    prompt = await compute(weight_of(answer.now.fight), next_step, answer.now.fight)
    if prompt is None or not prompt.quiet:
        return [answer]
    # No header can hold a line break, so no client's own key can be this one.
    key = options.idempotency_key and f"{options.idempotency_key}\nadvance"
    version = answer.now.version
    advance = msgspec.convert(prompt.commands, list[Command])
    try:
        return [answer, await send(registry, id, caller, advance, SendOptions([str(version)], key, continues=version))]
    except Rejection:  # someone else's step came in between, say; the first step stands
        return [answer]
