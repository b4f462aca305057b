"""Sheet footers, such as `AP: 3/5`, which players paste below their posts."""

import re
from collections.abc import Iterable, Mapping

from engine.names import fold, plain
from engine.sheets import CONSEQUENCES, Sheet

_FOOTER = r"""[-*_(\[\ ]* (?: [^\W\d_][\w\ ]{{0,24}}?\ [-|]\ )?
    (?: (?: (?: [^\W\d_][\w\ ]{{0,24}}? [*_]*:[*_]*\ ? | (?:{labels})\ ? ) \d+\ ?/\ ?\d+ [-\ ,|;.*_)\]]* )+
      | consequences:\ ?(?:none|.*\ \d) )"""
_OWNER = re.compile(r"[-*_(\[ ]*([\w ]+?) [-|] (?<!\d [-|] )")
_LABEL = re.compile(r"([^\W\d_][\w ]*?)[*_: ]*\d+ ?/")
_FILLERS = ("current", "my", "remaining", "left", "temp", "temporary", "pool", "levels")


class Footers:
    def __init__(self, labels: Mapping[str, str]) -> None:
        """`labels` holds the words that need no colon in a rule set's footers, and the row that each stands for."""
        self._rows = {fold(label): row for label, row in labels.items()}
        spelt = "|".join(map(re.escape, labels)) or "(?!)"
        self._form = re.compile(_FOOTER.format(labels=spelt), re.VERBOSE | re.IGNORECASE)

    def is_footer(self, typed: str) -> bool:
        """Whether a line has a footer's form, and so is no order. `The odds were 50/50` has not."""
        suspect = len(typed) <= 200 and ("/" in typed or "ences:" in typed)
        return suspect and self._form.fullmatch(plain(typed).strip()) is not None

    def copies_sheet(self, footer: str, names: Iterable[str], sheet: Sheet, balances: Iterable[str]) -> bool:
        """Whether a footer is this character's own. `Date: 3/14` and `Ogre - Wounds: 3/7` are story."""
        text, own = plain(footer).strip(), {fold(word) for name in names for word in (name, *name.split())}
        if owner := _OWNER.match(text):
            if fold(owner[1]) not in own:
                return False
            text = text[owner.end() :]
        rows = {fold(row) for section in (balances, *sheet.sections.values()) for row in section}
        if not (labels := _LABEL.findall(text)):
            listed = fold(text.partition(":")[2])
            return CONSEQUENCES in rows and (
                listed == "none" or any(fold(each) in listed for each in sheet[CONSEQUENCES])
            )
        meant = (
            "".join(word for word in map(fold, label.split()) if word not in (*own, *_FILLERS)) for label in labels
        )
        return any(not rows.isdisjoint((row, f"{row}pool", self._rows.get(row))) for row in meant)
