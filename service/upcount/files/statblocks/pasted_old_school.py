"""The lines of a pasted old-school block: a figure on each line, or all of them in one paragraph."""

import re

from upcount.files.statblocks import labels
from upcount.files.statblocks.block import DICE, LONGEST_LINE, Block, Paragraph, joined
from upcount.files.written import quoted

OLD_LABEL = re.compile(
    rf"(?:^|(?<=[,;(]) ?|(?<= )(?=[A-Z#]))(?:{labels.any_of(labels.OLD_SCHOOL)})(?:: ?| |(?=\d))",
    re.IGNORECASE | re.MULTILINE,
)
_OLD_PARAGRAPH = re.compile(r"([A-Z][\w' -]{1,40}): (.*)")
_UNLABELLED_DAMAGE = re.compile(rf"[,;] (?={DICE} (?!hp|hit p)[a-z]+[^()]*$)")
_LONGEST_GAP = 4


def read_old_school_lines(lines: list[str], block: Block) -> None:
    figures = ""
    prose: list[str] = []
    gap: list[str] = []
    for line in filter(None, lines):
        if len(gap) > _LONGEST_GAP and figures:
            gap.append(line)
        elif _continues(figures, " ".join(gap[-_LONGEST_GAP:]), line):
            prose += [] if figures else gap
            joint = " " if _is_inline(figures) else "\n"
            figures = joint.join([figures, *gap, line]) if figures else line
            gap = []
        else:
            gap.append(line)
    for line in (*prose, *gap):
        if paragraph := _OLD_PARAGRAPH.fullmatch(line):
            block.paragraphs.append(Paragraph("trait", paragraph[1], paragraph[2]))
        elif block.paragraphs:
            last = block.paragraphs[-1]
            block.paragraphs[-1] = last._replace(text=joined(last.text, line)[: 2 * LONGEST_LINE])
        elif not line.endswith(":"):
            block.description = joined(block.description, line)[: 2 * LONGEST_LINE]
    _read_stat_line(figures, block)


def _continues(figures: str, gap: str, line: str) -> bool:
    """Whether the line has more of the figures. A label that comes a second time is a trait's or a leader's."""
    if len(figures) > LONGEST_LINE:
        return False
    if not _is_inline(figures):
        found = _labels_in(line)
        has_more = bool(found) and found[0].start() == 0
    else:
        whole = f"{figures} {gap} {line}" if gap else f"{figures} {line}"
        found = [label for label in _labels_in(whole) if label.end() > len(figures)]
        has_more = bool(found) or (not gap and figures.count("(") > figures.count(")"))
    seen = {label.lastgroup for label in _labels_in(figures)} - {"other", "special"}
    return has_more and seen.isdisjoint(label.lastgroup for label in found)


def _is_inline(figures: str) -> bool:
    """Whether they run on in one paragraph, which a PDF may break anywhere."""
    return "\n" not in figures and len(_labels_in(figures)) > 1


def _labels_in(text: str) -> list[re.Match[str]]:
    return [label for label in OLD_LABEL.finditer(text) if _has_value(label, text) and not _is_bracketed(text, label)]


def _has_value(label: re.Match[str], text: str) -> bool:
    """A word such as "attack" in a sentence is no label."""
    word = label[0].strip()
    is_abbreviation = word != "HD" and (word.isupper() or word in ("Att", "Atk", "Save", "Sv", "Dam", "Dmg"))
    begins_line = word[0].isupper() and text[label.start() - 1 : label.start()] in ("", "\n")
    return ":" in word or is_abbreviation or begins_line or bool(re.match(r"[-+]?\d|D\d", text[label.end() :][:2]))


def _read_stat_line(text: str, block: Block) -> None:
    """Old-school figures, such as `AC 6 [13], HD 3+1 (14hp), Att 2 x claw (1d4)`."""
    found = _labels_in(text)
    for label, end in zip(found, [*(label.start() for label in found[1:]), len(text)], strict=False):
        value, *unknown = re.split(r"\n(?=[^\n:]{1,30}: )", text[label.end() : end])
        value = " ".join(value.split()).strip(" ,;.")
        block.other += map(str.strip, unknown)
        if label.lastgroup not in ("attacks", "damage", "special", "other"):  # `HD 7, 2d6 bite`
            value, *damage = _UNLABELLED_DAMAGE.split(value, maxsplit=1)
            if damage and (block.figures.keys() | {each.lastgroup for each in found}) & {"attacks", "damage"}:
                block.unclear.append(f"{quoted(damage[0])} has no label, so it was left out.")
            elif damage:
                block.figures["damage"] = damage[0]
        if label.lastgroup == "special":
            if value.lower() not in ("", "-", "none", "nil"):
                block.paragraphs.append(Paragraph("trait", label[0].strip(" :"), value))
        elif label.lastgroup is None or label.lastgroup == "other" or label.lastgroup in block.figures:
            block.other.append(f"{label[0].strip()} {value}")
        else:
            block.figures[label.lastgroup] = value


def _is_bracketed(text: str, label: re.Match[str]) -> bool:
    line = text[max(0, label.start() - 40) : label.start()].rpartition("\n")[2]
    return line.rfind("(") > line.rfind(")") and label.lastgroup != "hp"
