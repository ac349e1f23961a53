"""The lines of a pasted 5e block, in the layout of 2014 or of 2024."""

import re

from upcount.files.statblocks import labels
from upcount.files.statblocks.block import LONGEST_LINE, STATS, Block, Paragraph, Section, joined, plain

_FIFTH_LABEL = re.compile(rf"(?:{labels.any_of(labels.FIFTH)})(?::| |$) ?", re.IGNORECASE)
_SCORES = re.compile(r"(?:(?:str|dex|con|int|wis|cha|mod|save|ability|score)\b|[-+\d() |])+", re.IGNORECASE)
_SECTION = re.compile(r"(trait|action|bonus action|reaction|legendary action)s:?", re.IGNORECASE)
_SECTIONS: dict[str, Section] = {
    "trait": "trait",
    "action": "action",
    "bonus action": "bonus action",
    "reaction": "reaction",
    "legendary action": "legendary action",
}
_TITLE = r"[A-Z][\w'/-]{0,24}(?: (?:[A-Z][\w'/-]{0,24}|of|the|and|or|a|in|to|with)){0,5}(?: ?\([^()]{1,70}\))?"
_FIFTH_PARAGRAPH = re.compile(
    rf"(?!Hit\b|Failure|Success|Melee |Ranged |At Will|\w+ Saving)({_TITLE})(?:\.|:(?= Melee| Ranged))(?: (.*))?"
)
_ACTION = re.compile(r"^Multiattack|[-+]\d+ to hit(?! with spell)|Attack Roll:")
_SPELL_LIST = re.compile(r"(?:cantrips|at will|\d\w\w level|\d/day)", re.IGNORECASE)


def read_fifth_lines(lines: list[str], block: Block) -> None:
    _read_fifth_paragraphs(_read_fifth_figures(lines, block), block)


def read_paragraphs(text: str) -> list[Paragraph]:
    """Actions written as in a 5e block, with no block around them."""
    block = Block("")
    _read_fifth_paragraphs(["Actions", *plain(text).split("\n")], block)
    return block.paragraphs


def _read_fifth_figures(lines: list[str], block: Block) -> list[str]:
    """Gives the lines after them."""
    read: list[tuple[str, str]] = []
    scores, end = "", len(lines)
    for at, line in enumerate(lines):
        label = _FIFTH_LABEL.match(line)
        has_challenge = any(name == "cr" for name, _ in read)
        is_paragraph = not label and read and line and (has_challenge or _FIFTH_PARAGRAPH.match(line))
        if _SECTION.fullmatch(line) or (is_paragraph and read[-1] != ("cr", "")):
            end = at
            break
        if label and label.lastgroup:
            read.append((label.lastgroup, line if label.lastgroup == "other" else line[label.end() :]))
        elif _SCORES.fullmatch(line) and (scores or re.search("[A-Za-z]", line)) and read and read[-1][1]:
            scores += f" {line}"
        elif not read:
            block.figures["kind"] = f"{block.figures.get('kind', '')} {line}".strip()
        elif line:
            read[-1] = read[-1][0], joined(read[-1][1], line)
    for name, value in read:
        if name == "other":
            block.other.append(value)
        else:
            block.figures[name] = f"{block.figures[name]}; {value}" if name in block.figures else value
    if initiative := re.search(r"Initiative:? (.*)", block.figures.get("ac", "")):
        block.figures["initiative"] = initiative[1]
    _read_scores(scores.replace("|", " "), block)
    return lines[end:]


def _read_scores(text: str, block: Block) -> None:
    with_saves = re.findall(rf"(?i)\b({'|'.join(STATS)}) +(\d+) +[-+]?\d+ +([-+]?\d+)", text)
    scores = [score for _, score, _ in with_saves] or re.findall(r"(?<![-+\d(])\d+", text)
    if len(scores) == len(STATS):
        block.figures |= zip(STATS, scores, strict=True)
        block.figures.setdefault("saves", ", ".join(f"{stat} {save}" for stat, _, save in with_saves))
    else:
        block.unclear.append(
            "Its six ability scores weren't found, so its saves and initiative may lack their bonuses."
        )


def _read_fifth_paragraphs(lines: list[str], block: Block) -> None:
    section: Section = "trait"
    paragraphs, previous = block.paragraphs, ""
    is_open = False
    # A name may be broken inside its brackets.
    for line in re.sub(r"(?m)^([A-Z][\w' ]{1,40} \([^()\n]{1,70})\n", r"\1 ", "\n".join(lines)).split("\n"):
        start = _FIFTH_PARAGRAPH.fullmatch(line)
        last = paragraphs[-1] if is_open else None
        if heading := _SECTION.fullmatch(line):
            section, is_open = _SECTIONS[heading[1].lower()], False
        elif start and last and re.search("following|detailed below", last.text) and start[1].split()[-1] in last.name:
            paragraphs[-1] = last._replace(text=f"{last.text}\n{line}")
        elif start and (not last or _may_end(last, previous) or re.match("Melee|Ranged", start[2] or "")):
            paragraphs.append(Paragraph(section, start[1], start[2] or ""))
            is_open = True
        elif last and line:
            text = f"{last.text}\n{line}" if _SPELL_LIST.match(line) else joined(last.text, line)
            paragraphs[-1] = last._replace(text=text[: 2 * LONGEST_LINE])
        elif line:
            block.description = joined(block.description, line)[: 2 * LONGEST_LINE]
        previous = line
    if all(paragraph.section == "trait" for paragraph in paragraphs):  # a short block has no headings
        paragraphs[:] = [
            paragraph._replace(section="action") if _ACTION.search(f"{paragraph.name} {paragraph.text}") else paragraph
            for paragraph in paragraphs
        ]
    if uses := re.search(r"(?:take|Uses:) (\d)", block.description):
        block.figures["legendary"] = uses[1]


def _may_end(paragraph: Paragraph, line: str) -> bool:
    """Whether a paragraph may end with this line. A list of spells has no full stop."""
    return (
        not line or line.endswith((".", ")", ":")) or bool(_SPELL_LIST.search(paragraph.text.rpartition("\n")[2][:12]))
    )
