"""What a GM should know before a fight opens: why it wouldn't, and which figures it would pass over."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import fields, replace

from upcount import shapes
from upcount.files.coercion import coerce
from upcount.files.figures import with_ascending_as_defense, with_damage_in_its_weapon
from upcount.files.written import BadFile, as_tree, normalized
from upcount.rules import play
from upcount.rules.fight import DEFAULT_PARTY
from upcount.rules.names import has, hint, some, spelling
from upcount.rules.presets import ruleset_for
from upcount.rules.refusal import Refused
from upcount.rules.warnings import unused_figures
from upcount.rules.weapon_text import is_written_out, read_weapon, write_weapon
from upcount_schemas.drafts import CheckedDraft, DraftProblem, DraftToCheck, EncounterDraft
from upcount_schemas.encounters import NewCoop, NewEncounter
from upcount_schemas.rulesets import Ruleset
from upcount_schemas.sheets import ABOUT, NewCombatant, Sheet, Weapon

Wanted = str | dict[str, Any]
"""A ruleset as a request names it."""

_LABELS = {field.encode_name: ABOUT[field.name].label for field in fields(Sheet)}
# A stat block carries these so that it can serve any system. No GM expects each system to read them all.
_OF_EVERY_STAT_BLOCK = ("hd", "dex", "initiative_bonus")
_PARTY_NAMES = ("party", "theparty", "heroes", "hero", "players", "player", "pcs", "pc", "adventurers", "characters")


def prepare_draft(
    draft: EncounterDraft, ruleset: Wanted | None = None, game: str | None = None, *, tells_problems: bool = True
) -> EncounterDraft:
    """A file's draft for the ruleset and game that the GM picked, which replace its own.

    Problems join its warnings, unless the fight is about to be opened, which would tell them again.
    """
    wanted = ruleset or draft.ruleset
    if wanted and game:
        wanted = {**_extension(wanted), "game": game}
    party = draft.party or _likely_party(draft.combatants)
    checked = _Check(dict(enumerate(draft.combatants)), draft.coops, wanted and with_convert_stats(wanted), party)
    if wanted and checked.needs_converting(wanted):
        wanted = with_convert_stats(wanted)
    sides = [each.side for each in draft.combatants]
    if draft.party and not has(sides, draft.party):
        checked.warnings.append(f'Nobody is on the party\'s side, "{draft.party}".{hint(draft.party, sides)}')
    problems = [problem.detail for problem in checked.problems if tells_problems]
    return replace(
        draft,
        combatants=tuple(checked.combatants.values()),
        ruleset=wanted,
        party=draft.party or (None if party and normalized(party) == DEFAULT_PARTY else party),
        warnings=(*draft.warnings, *checked.warnings, *problems),
    )


def check_draft(draft: DraftToCheck) -> CheckedDraft:
    """Unlike opening the fight, it goes on after a problem, so as to name every row that has one."""
    read: dict[int, NewCombatant] = {}
    problems = []
    for index, row in enumerate(draft.combatants):
        try:
            read[index] = coerce(as_tree(row), NewCombatant)
        except (BadFile, shapes.BadShape) as error:
            name = row.get("name") if isinstance(row.get("name"), str) else None
            problems.append(DraftProblem(index, f"{(name or f'Combatant {index + 1}')[:200]}: {error}"))
    party = draft.party or _likely_party(list(read.values()))
    checked = _Check(read, () if problems else draft.coops, draft.ruleset, party)
    rows = [checked.combatants.get(index) for index in range(len(draft.combatants))]
    return CheckedDraft(
        tuple(rows),
        tuple(", ".join(map(write_weapon, row.weapons)) if row else "" for row in rows),
        tuple(sorted(problems + checked.problems, key=lambda problem: problem.index or 0)),
        tuple(checked.warnings),
        party,
    )


def with_convert_stats(ruleset: Wanted) -> Wanted:
    """The ruleset with `convert_stats` on, so that one sheet serves every system, unless it says otherwise."""
    return {"convert_stats": True, **_extension(ruleset)}


def _extension(ruleset: Wanted) -> dict[str, Any]:
    return {"extends": ruleset} if isinstance(ruleset, str) else ruleset


def _likely_party(combatants: Sequence[NewCombatant]) -> str | None:
    """Players see the party's figures, so it is guessed from a side's name, or its alone having Luck or a class."""
    sides = {normalized(each.side): each.side for each in combatants}
    if named := next((sides[name] for name in _PARTY_NAMES if name in sides), None):
        return named
    with_monsters = {each.side for each in combatants if each.hd is not None or each.hidden}
    with_heroes = {each.side for each in combatants if each.luck or each.class_} - with_monsters
    return with_heroes.pop() if len(with_heroes) == 1 and len(sides) > 1 else None


class _Check:
    """`combatants` are by their place in the draft, and are replaced by what should be sent."""

    def __init__(
        self, combatants: dict[int, NewCombatant], coops: tuple[NewCoop, ...], wanted: Wanted | None, party: str | None
    ) -> None:
        self.warnings: list[str] = []
        self.problems: list[DraftProblem] = []
        self.combatants = dict(
            zip(combatants, with_ascending_as_defense(list(combatants.values()), self.warnings), strict=True)
        )
        self._party = party
        self._ruleset = self._merged(wanted) if wanted else None
        for index in combatants:
            self._check_row(index)
        if self._ruleset:
            self._warn_of_unused(self._ruleset)
        if self._ruleset and not self.problems:
            self._try_opening(None, tuple(self.combatants.values()), coops)

    def needs_converting(self, wanted: Wanted) -> bool:
        """Whether the ruleset as it was named would pass over some figure, or refuse some sheet."""
        if self._ruleset is None:
            return False
        with suppress(Refused):
            plain, rows = ruleset_for(wanted), tuple(self.combatants.values())
            play.create(NewEncounter("Check", wanted, rows, party=self._party), seed_hash="", ruleset=plain)
            return any(unused_figures(plain, each) != unused_figures(self._ruleset, each) for each in rows)
        return not self.problems

    def _merged(self, wanted: Wanted) -> Ruleset | None:
        try:
            play.create(NewEncounter("Check", wanted), seed_hash="")
            return ruleset_for(wanted)
        except Refused as refusal:
            self.problems.append(DraftProblem(None, refusal.detail))
            return None

    def _check_row(self, index: int) -> None:
        combatant = self.combatants[index]
        if combatant.hp and combatant.max_hp and combatant.hp > combatant.max_hp:
            self.warnings.append(
                f"{combatant.name} has HP {combatant.hp}, above its Max HP of {combatant.max_hp}, "
                f"so it would open with {combatant.max_hp}. Correct one of them."
            )
        known: dict[str, Weapon] = getattr(self._ruleset, "weapons", {})
        try:
            if self._ruleset:
                combatant = with_damage_in_its_weapon(combatant, known)
            weapons = tuple(
                read_weapon(each)
                if isinstance(each, str) and is_written_out(each) and not spelling(each, known)
                else each
                for each in combatant.weapons
            )
        except Refused as refusal:
            self.problems.append(DraftProblem(index, f"{combatant.name}: {refusal.detail}"))
            return
        self.combatants[index] = combatant = replace(combatant, weapons=weapons)
        if self._ruleset:
            self._try_opening(index, (replace(combatant, opponent=None, quantity=1),), ())

    def _try_opening(self, index: int | None, combatants: tuple[NewCombatant, ...], coops: tuple[NewCoop, ...]) -> None:
        try:
            play.create(
                NewEncounter("Check", "", combatants, coops, party=self._party), seed_hash="", ruleset=self._ruleset
            )
        except Refused as refusal:
            name = "" if index is None or combatants[0].name in refusal.detail else f"{combatants[0].name}: "
            self.problems.append(DraftProblem(index, name + refusal.detail))

    def _warn_of_unused(self, ruleset: Ruleset) -> None:
        owners: dict[str, list[str]] = defaultdict(list)
        for combatant in self.combatants.values():
            for name, reason in unused_figures(ruleset, combatant).items():
                if not (combatant.abilities and name in _OF_EVERY_STAT_BLOCK):
                    owners[f"{_LABELS[name]} {reason}"].append(combatant.name)
            effects = (each for ability in combatant.abilities for each in (ability, ability.save) if each)
            if ruleset.game is None and any(effect.conditions for effect in effects):
                owners["A condition has its usual effects only in a fight with a game"].append(combatant.name)
        self.warnings += [f"{warning}. That concerns {some(names)}." for warning, names in owners.items()]
