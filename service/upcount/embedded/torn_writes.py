"""Working out what the append-only files should hold after a crash cut a write short.

Left to itself, the server drops a half-written command but keeps the `MULTI` before it. Every later write then lands
inside that open transaction. At the next start they are all discarded or, if a later `EXEC` closed the transaction,
the torn write is applied ahead of them and takes the place of an acknowledged step.

So a torn write is removed whole before the server sees it. That is simple at the end of a file. It lies further in
only where a server has already started on it, as Upcount 1.0.0 allowed.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from upcount.embedded.aof import Command, encode
from upcount.log.entries import chain
from upcount.log.keys import id_in, key


@dataclass
class RepairPlan:
    """Edits to a list of commands. `replaced` gives the new bytes by index, and `appended` goes after them all.

    `buried` counts the torn writes that had others after them. `lost_steps` counts, by encounter, the acknowledged
    steps that can't be put back.
    """

    replaced: dict[int, bytes] = field(default_factory=dict)
    appended: bytes = b""
    buried: int = 0
    lost_steps: dict[str, int] = field(default_factory=dict)


def plan_repair(commands: Sequence[Command], known_restarts: Collection[int]) -> RepairPlan:
    """`known_restarts` has the indexes of commands that are known to be a server's first after starting."""
    plan = RepairPlan()
    for torn in _open_transactions(commands, known_restarts):
        if torn.stop < len(commands):
            plan.buried += 1
            if _keep_if_built_on(commands, torn, plan):
                continue
        plan.replaced |= dict.fromkeys(torn, b"")
    return plan


def _open_transactions(commands: Sequence[Command], known_restarts: Collection[int]) -> Iterator[range]:
    """Each `MULTI` with no `EXEC` of its own, up to where the server was restarted or the commands end.

    A server's first write after a restart comes with a `SELECT`. If that write is a transaction, Redis 7.0 puts the
    `SELECT` before the `MULTI`, and newer servers put it just after.
    """

    def name_at(index: int) -> bytes | None:
        return commands[index].name if index < len(commands) else None

    for start, command in enumerate(commands):
        if command.name != b"MULTI":
            continue
        begins_with_select = name_at(start + 1) == b"SELECT"
        stop = start + 2 if begins_with_select else start + 1
        while name_at(stop) not in (b"EXEC", b"MULTI", b"SELECT", None):
            stop += 1
        if name_at(stop) == b"EXEC":
            continue
        # A later transaction with no SELECT shows that the restart came earlier, at the only SELECT there is.
        restarted_earlier = name_at(stop) == b"MULTI" and name_at(stop + 1) not in (b"SELECT", None)
        if begins_with_select and (restarted_earlier or start + 1 in known_restarts):
            stop = start + 1
        yield range(start, stop)


def _keep_if_built_on(commands: Sequence[Command], torn: range, plan: RepairPlan) -> bool:
    """If a restart applied the torn write and play went on from it, close it: removing it would break the log."""
    for index in torn:
        name, *arguments = commands[index].words()
        if name == b"XADD" and arguments[0].endswith(b":log"):
            stream, id = arguments[0], id_in(arguments[0])
            # Snapshots may have been taken of a fight that had the wrong step in it.
            plan.appended += encode("UNLINK", key(id, "snapshots"))
            displaced = _displaced_steps(commands, index, torn.stop)
            if displaced is None:
                continue
            plan.replaced |= dict.fromkeys(displaced, b"")
            if displaced:
                plan.lost_steps[id] = plan.lost_steps.get(id, 0) + len(displaced)
        elif name == b"RENAME" and _is_appended_to_next(commands, arguments[1], torn.stop):
            stream = arguments[1]
        else:
            continue
        last = torn[-1]
        # A new log is renamed from a key that expires, and the tear may have taken the command that undoes that.
        plan.replaced[last] = commands[last].encoded() + encode("PERSIST", stream) + encode("EXEC")
        return True
    return False


def _displaced_steps(commands: Sequence[Command], torn_step: int, after: int) -> list[int] | None:
    """The steps between a torn one and the first that follows from it in the hash chain. None if none follows."""
    _, stream, _, _, torn_hash, *_ = commands[torn_step].words()
    displaced: list[int] = []
    for index in range(after, len(commands)):
        if commands[index].name == b"XADD" and (words := commands[index].words())[1] == stream:
            _, _, _, _, hash, _, step = words
            if hash == torn_hash:  # The service sent the same step again.
                return None
            if hash.decode() == chain(torn_hash.decode(), step):
                return displaced
            displaced.append(index)
    return None


def _is_appended_to_next(commands: Sequence[Command], stream: bytes, after: int) -> bool:
    """Whether the stream gets another step before it is created again."""
    for command in commands[after:]:
        if command.name in (b"XADD", b"RENAME") and stream in command.words()[1:3]:
            return command.name == b"XADD"
    return False
