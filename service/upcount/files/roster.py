"""A roster: a table with a row for each combatant."""

from itertools import count

from msgspec import structs

from upcount.files.cells import Row
from upcount.files.coercion import coerce
from upcount.files.columns import read_columns
from upcount.files.figures import with_ac_column_read
from upcount.files.statblocks.sheets import MONSTERS, PARTY
from upcount.files.tables import Rows
from upcount.files.written import BadFile, Tree, Written, fault, normalized
from upcount.rules.names import slug
from upcount_schemas.drafts import EncounterDraft
from upcount_schemas.encounters import NewCoop
from upcount_schemas.sheets import NewCombatant

_LONGEST_STEM = 100


def read_roster(rows: Rows, limit: int, *, game: str | None = None, skips_bad_rows: bool = False) -> EncounterDraft:
    """A fight needs all of its rows. A library `skips_bad_rows`, and warns of each."""
    header_row, header = next(rows)
    columns, warnings = read_columns(header, header_row)
    has_sides = "side" in columns.values()
    combatants: list[NewCombatant] = []
    coops: dict[int, Written] = {}
    for number, texts in rows:
        if texts == header or texts == ["```"]:  # a table copied from a chat keeps its closing fence
            continue
        if len(combatants) == limit:
            raise fault(f"row {number}", f"There are more than {limit:,} combatants. That is the limit.")
        try:
            row = Row(number, texts, header, columns)
            if "side" not in row.cells and normalized(next(filter(None, texts))) in ("total", "totals", "sum"):
                warnings.append(f"Row {number} was left out, as a row of totals.")
            elif row.cells:
                coop = row.cells.pop("coop", None)
                combatants.append(row.combatant(None if has_sides else _usual_side(row)))
                coops |= {len(combatants) - 1: coop} if coop else {}
                warnings += row.warnings
        except BadFile as error:
            if not skips_bad_rows:
                raise
            warnings.append(f"Left out {error}")
    if not combatants:
        raise fault(
            "", f"There are no combatants below the column names in row {header_row}. {''.join(warnings[-1:])}".strip()
        )
    if not has_sides and not skips_bad_rows:
        warnings.append(
            f'There is no "Side" column. Rows with a Class or Luck and no HD or CR are on the side "{PARTY}", '
            f'and the rest on "{MONSTERS}".'
        )
    heading = next((header[index] for index, name in columns.items() if name == "ac"), None)
    if heading and normalized(heading) not in ("dac", "descendingac"):
        combatants = with_ac_column_read(combatants, heading, game, warnings)
    return structs.replace(_in_coops(combatants, coops), warnings=tuple(warnings))


def _usual_side(row: Row) -> str:
    is_hero = row.cells.keys() & {"class", "luck"} and not row.cells.keys() & {"hd", "challenge"}
    return PARTY if is_hero else MONSTERS


def _in_coops(combatants: list[NewCombatant], coops: dict[int, Written]) -> EncounterDraft:
    """`coops` has the Coop cells, by combatant. A coop lists its members by id, so they are given theirs here."""
    taken = {id for combatant in combatants if combatant.id for id in _ids(combatant.id, combatant.quantity)}
    members: dict[str, tuple[Written, list[Tree]]] = {}
    for index, coop in coops.items():
        combatant = combatants[index]
        id = combatant.id or _free_id(combatant, taken)
        combatants[index] = structs.replace(combatant, id=id)
        ids = _ids(id, combatant.quantity)
        taken.update(ids)
        members.setdefault(coop.casefold(), (coop, []))[1].extend(Written(id, coop.where) for id in ids)
    formed = (
        coerce({Written("coop", name.where): name, Written("members"): ids}, NewCoop) for name, ids in members.values()
    )
    return EncounterDraft(tuple(combatants), tuple(formed))


def _free_id(combatant: NewCombatant, taken: set[str]) -> str:
    stem = slug(combatant.name)[:_LONGEST_STEM] or "combatant"
    ids = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(id for id in ids if taken.isdisjoint(_ids(id, combatant.quantity)))


def _ids(id: str, quantity: int) -> list[str]:
    return [id] if quantity == 1 else [f"{id}-{number}" for number in range(1, quantity + 1)]
