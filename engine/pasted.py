"""Reading a character sheet as its owner keeps it, whatever the rules."""

import re
from dataclasses import dataclass, field, replace

from engine.cells import Value, read_aside
from engine.mistakes import Mistake
from engine.names import find, fold
from engine.rows import Entry, Row, is_fact, is_purchase, opens_text, read_row, unwrap
from engine.sheets import Pasted
from engine.upkeep import UNSPENT, XP, is_experience

MOST_CHARACTERS, MOST_LINES, MOST_RATINGS = 100_000, 1_000, 300
_MOST_STARS = 10
_RULE = re.compile(r"[-–—=_~*#+|:.\s\u2500-\u257f\ufeff]*")
_STATE = re.compile(r"\b(?:(?P<now>current|temporary|temp)|permanent|perm|maximum|max)\b\.?", re.IGNORECASE)
_POOL = re.compile(
    r"blood|vitae|quintessence|rage|gnosis|mana|glamour|essence|pathos|chi|ammo|.+ (?:pool|points)", re.IGNORECASE
)
# These are rated out of ten, so their empty places are room to grow and not points spent.
_OUT_OF_TEN = re.compile(r"will ?power|wp|humanity|arete|banality|(?:path|road)\b.*", re.IGNORECASE)
_RATING_PLACES, _POOL_PLACES = 5, 10
_COLUMN_TITLE = re.compile(r"rating|value|dots|level|score|rank", re.IGNORECASE)


def read_sheet(text: str) -> Pasted:
    """The ratings and pools in a text. Whatever else it says is kept in the notes."""
    lines = text.splitlines()
    if len(text) > MOST_CHARACTERS or len(lines) > MOST_LINES:
        raise Mistake(f"A sheet has at most {MOST_LINES:,} lines and {MOST_CHARACTERS:,} characters.")
    reader = _Reader()
    for line in unwrap(lines):
        reader.read(line)
    return reader.sheet()


@dataclass
class _Trait:
    name: str
    permanent: int | None = None
    current: int | None = None
    current_name: str = ""
    specialities: dict[str, None] = field(default_factory=dict)
    group: str = ""
    # The size of the pool that it is drawn as, if it is.
    places: int = 0

    def rate(self, value: Value, current: bool) -> None:
        if _draws_pool(self.name, value):
            self.places = value.places
        if value.most is not None:
            self.permanent = self._agreed(self.permanent, value.most)
        if value.most is not None or current:
            self.current = self._agreed(self.current, value.amount)
        else:
            self.permanent = self._agreed(self.permanent, value.amount)

    def _agreed(self, known: int | None, amount: int) -> int:
        if known not in (None, amount):
            raise Mistake(f"The sheet gives {self.name} twice, as {known} and as {amount}. Remove or rename one.")
        return amount

    def write(self, sheet: Pasted) -> None:
        name = self.name
        if self.current is not None and self.permanent is not None and self.current <= self.permanent:
            sheet.pools[name] = (self.current, self.permanent)
        elif self.places and None in (self.current, self.permanent):
            sheet.pools[name] = (self.current or self.permanent or 0, self.places)
        else:
            # A current value with no greater permanent one is a rating of its own.
            given = {name: self.permanent, self.current_name or f"Current {name}": self.current}
            ratings = {label: amount for label, amount in given.items() if amount is not None}
            sheet.ratings.update(ratings)
            name = next(iter(ratings))
        if self.specialities:
            sheet.specialities[name] = ", ".join(self.specialities)
        if self.group:
            sheet.groups[name] = self.group


def _draws_pool(name: str, value: Value) -> bool:
    if _POOL.fullmatch(name):
        return value.boxes or value.places >= _POOL_PLACES
    return value.boxes and value.places > _RATING_PLACES and not _OUT_OF_TEN.fullmatch(name)


@dataclass
class _Headings:
    """The headings that stand over the line being read: one, or one for each column."""

    number: int = 0
    columns: list[tuple[str, int]] = field(default_factory=list)
    rows: int = 0
    spaced: bool = False

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.columns]

    @property
    def over_text(self) -> bool:
        return len(self.columns) == 1 and opens_text(self.names[0])

    @property
    def over_log(self) -> bool:
        return self.over_text and is_purchase(self.names[0])

    def fit(self, row: Row) -> None:
        """Hold the headings against the first row under them."""
        if len(self.columns) == 1:
            # A mail app may have squeezed the gaps between three columns down to single spaces.
            words = list(re.finditer(r"\S+", self.names[0]))
            if len(words) == len(row.entries) >= 3 and all(word[0][0].isupper() for word in words):
                self.columns = [(word[0], entry.start) for word, entry in zip(words, row.entries, strict=True)]
        elif len(self.columns) != len(row.entries) + len(row.unread):
            # Two words in a table, such as `Clan | Toreador`, are headings only if columns follow.
            self.columns, self.number = [], 0

    def over(self, entries: list[Entry], line: str) -> list[str]:
        """The heading over each entry of a row."""
        if len(self.columns) < 2:
            return (self.names or [""]) * len(entries)
        if len(entries) == len(self.columns):
            return self.names
        # A short row is placed by counting bars and tabs or, where there are none, by eye.
        starts = [_place(line, entry.start) for entry in entries]
        return [min((abs(place - start), name) for name, place in self.columns)[1] for start in starts]


def _place(line: str, start: int) -> int:
    return line.count("|", 0, start) + line.count("\t", 0, start) if "|" in line or "\t" in line else start


class _Reader:
    """Reads down a sheet. Headings are notes until they are seen to head something."""

    def __init__(self) -> None:
        self.traits: dict[str, _Trait] = {}
        # The traits that are rated once for each field, as Lore may be.
        self.branched: set[str] = set()
        self.balance: tuple[int, Entry] | None = None
        self.notes: dict[int, list[str]] = {}
        self.number = 0
        self.headings = _Headings()
        self.above: list[Entry] = []
        self.speciality_column = False
        self.after_break = True

    def sheet(self) -> Pasted:
        sheet = Pasted(notes=[note for notes in self.notes.values() for note in notes])
        for trait in self.traits.values():
            trait.write(sheet)
        return sheet

    def read(self, line: str) -> None:
        self.number += 1
        after_break, self.after_break = self.after_break, bool(_RULE.fullmatch(line))
        if not line.strip():
            self._end_paragraph()
            return
        row = read_row(line, " ".join(self.headings.names))
        # Stars alone on a line are a rule, unless they are the dots of a name above.
        if self.after_break and not (row.values and self._awaits(row) and row.values[0].amount <= _MOST_STARS):
            return
        self.notes[self.number] = [line.strip()]
        # In a list of gear or purchases, a word alone on its line is one more item.
        if row.headings and (after_break or not self.headings.over_text or _stands_out(line)):
            self._head(row, line)
            return
        if self.headings.over_text and not _is_dots(row, self.headings):
            self._take_balance(row)
        elif row.values:
            self._take_values(row)
        else:
            self._take_entries(row, line)
        self.headings.rows += 1

    def _end_paragraph(self) -> None:
        # Where a blank line follows the heading itself, blank lines are only spacing.
        if not self.headings.rows:
            self.headings.spaced = True
        elif not self.headings.spaced or (self.headings.over_text and not self.headings.over_log):
            self.headings = _Headings()

    def _head(self, row: Row, line: str) -> None:
        # `Trait | Rating` heads no group, so its table stays under the heading above.
        if len(row.headings) == 1 or not any(_COLUMN_TITLE.fullmatch(name) for name, _ in row.headings):
            self.headings = _Headings(self.number, [(name, _place(line, start)) for name, start in row.headings])
        self.speciality_column = len(row.headings) > 1 and fold(row.headings[-1][0]).startswith("special")
        self.above = []

    def _awaits(self, row: Row) -> bool:
        return not self.headings.rows and len(row.values) == len(self.headings.columns)

    def _take_balance(self, row: Row) -> None:
        """Among notes, only a balance of experience counts. `Session 4, XP 3` is an award, and no balance."""
        self.above = []
        alone = len(row.entries) == 1 and not row.unread
        for entry in row.entries:
            if entry.is_experience and (find(entry.name, UNSPENT) or (alone and not entry.label)):
                if alone and not entry.label:
                    self.notes[self.number] = []
                self._rate_experience(entry)

    def _take_values(self, row: Row) -> None:
        """Values with no names belong to the names above them."""
        if self._awaits(row):
            entries = [Entry(name, [value]) for name, value in zip(self.headings.names, row.values, strict=True)]
            if any(is_fact(entry.name, entry.values[0]) for entry in entries):
                return
            del self.notes[self.headings.number]
            self.headings = _Headings()
        elif len(row.values) == len(self.above) and all(value.boxes and value.amount for value in row.values):
            entries = [Entry(entry.name, [value]) for entry, value in zip(self.above, row.values, strict=True)]
        else:
            return
        self.notes[self.number] = []
        for entry in entries:
            self._rate(entry, "")
        self.above = entries

    def _take_entries(self, row: Row, line: str) -> None:
        entries = row.entries
        if len(entries) > MOST_RATINGS:
            raise _too_many()
        if not self.headings.rows:
            self.headings.fit(row)
        if not entries:
            self.above = []
            return
        if self.speciality_column and len(entries) == len(row.unread) == 1 and not entries[0].speciality:
            entries[0].speciality = row.unread.pop()
        self.notes[self.number] = row.unread
        for entry, heading in zip(entries, self.headings.over(entries, line), strict=True):
            trait = self._rate(entry, entry.label or heading)
            if entry.label and entry.label not in (trait.group, trait.name):
                self.notes[self.number] = [line.strip()]
            self.above = [replace(entry, name=trait.name)]
        self._retire_headings()
        if label := entries[-1].label:
            # A list that ends in a comma runs on to the next line.
            self.headings = _Headings(columns=[(label, 0)] if line.rstrip().endswith(",") else [])

    def _retire_headings(self) -> None:
        used = {word for trait in self.traits.values() for word in (trait.group, trait.name)}
        if used.issuperset(self.headings.names):
            self.notes.pop(self.headings.number, None)

    def _rate(self, entry: Entry, group: str) -> _Trait:
        name, speciality, current = self._whose(entry, group)
        if is_experience(name):
            return self._rate_experience(replace(entry, name=f"Current {XP}" if current else name))
        aside = read_aside(speciality)
        if aside.words == speciality and not current:
            name, speciality = self._branch(name, speciality, entry.values[0])
        trait = self.traits.setdefault(fold(name), _Trait(name))
        if len(self.traits) > MOST_RATINGS:
            raise _too_many()
        if current and name != entry.name and name in entry.name:
            trait.current_name = entry.name
        for value in entry.values:
            # Boxes after dots are the points that are left. With none ticked, they have not been filled in.
            tally = value.boxes and trait.permanent is not None
            if value.amount or not tally:
                trait.rate(value, current or tally or (aside.most is not None and aside.now is None))
        for amount, is_current in ((aside.now, True), (aside.most, False)):
            if amount is not None:
                trait.rate(Value(amount), is_current)
        if speciality:
            trait.specialities[speciality] = None
        if not trait.group and group != name:
            trait.group = group
        return trait

    def _rate_experience(self, entry: Entry) -> _Trait:
        """Of two balances the later counts, unless only the earlier is called unspent. The other is a note."""
        counted = (self.number, entry)
        if self.balance:
            (number, other), counted = sorted([self.balance, counted], key=lambda x: bool(find(x[1].name, UNSPENT)))
            if other.values[0].amount != counted[1].values[0].amount or other.speciality:
                note = f"{other.name}: {other.values[0].amount}"
                self.notes.setdefault(number, []).append(f"{note} ({other.speciality})" if other.speciality else note)
        self.balance = _, entry = counted
        words = dict.fromkeys(filter(None, [entry.speciality]))
        trait = self.traits[fold(XP)] = _Trait(XP, entry.values[0].amount, specialities=words)
        return trait

    def _branch(self, name: str, speciality: str, value: Value) -> tuple[str, str]:
        """`Lore (Fae) 2` and `Lore (Kindred) 1` are two traits, Lore Fae and Lore Kindred."""
        key = fold(name)
        known = self.traits.get(key)
        # Boxes under dots, and `3/5` after `5`, tell what is left of the same trait.
        rival = known and known.permanent not in (None, value.most or value.amount) and not value.boxes
        if known and rival and (speciality or known.specialities) and not find(speciality, known.specialities):
            self.branched.add(key)
            for words in known.specialities:
                branch = replace(known, name=_branch_name(known.name, words), specialities={})
                self.traits.setdefault(fold(branch.name), branch)
                self.traits.pop(key, None)
        return (_branch_name(name, speciality), "") if speciality and key in self.branched else (name, speciality)

    def _whose(self, entry: Entry, group: str) -> tuple[str, str, bool]:
        """The trait that an entry rates, its speciality, and whether the value is the current one."""
        if state := _STATE.fullmatch(entry.speciality):
            return entry.name, "", bool(state["now"])
        if state := _STATE.match(entry.name) or _STATE.fullmatch(entry.name, entry.name.rfind(" ") + 1):
            # A bare `Current: 3` speaks of its label, of the trait above, or of its heading.
            name = (entry.name[: state.start()] + entry.name[state.end() :]).strip(" -/")
            if name := name or entry.label or (self.above[-1].name if self.above else group):
                return name, entry.speciality, bool(state["now"])
        return entry.name, entry.speciality, False


def _branch_name(name: str, speciality: str) -> str:
    """Without brackets or commas, which mean something else in an order."""
    return " ".join([name, *re.findall(r"[\w']+", speciality)])


def _stands_out(line: str) -> bool:
    text = line.strip()
    return text.isupper() or not text[-1].isalpha() or not text[0].isalpha()


def _is_dots(row: Row, headings: _Headings) -> bool:
    """Dots are ratings even among notes, though not in a purchase log."""
    return any(entry.values[0].drawn for entry in row.entries) and not headings.over_log


def _too_many() -> Mistake:
    return Mistake(f"A sheet has at most {MOST_RATINGS} ratings.")
