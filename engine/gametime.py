"""Stamps and durations. Game time is a naive datetime: it has no zone."""

import re
from datetime import MAXYEAR, datetime, timedelta

from engine.mistakes import Mistake
from engine.names import counted, plain

STAMP = re.compile(
    r"""(?<![\d/:])
    (?: (?P<iso_year>\d{4}) [-/.] (?P<iso_month>\d\d?) [-/.] (?P<iso_day>\d\d?)
      | (?P<month>\d\d?) \ ?[-/.]\ ? (?P<day>\d\d?) \ ?[-/.]\ ? (?P<year>\d{2,4}) )
    (?: \ ?[-,@]\ ? | \ at\ | [\ T] )
    (?P<hour>\d\d?) (?: [:.] (?P<minute>\d\d?) (?: [:.] (?P<second>\d\d?) )? | (?=\ ?[ap]\.?m\b) )
    (?: \ ? (?P<half>[ap]) (?: \.m\.? | m ) )?
    (?! \w | [:.]\d | \ [ap]\.?m\b )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_ONE_DIGIT_YEAR = re.compile(r"\d\d?/\d\d?/\d\b")
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_SPAN = r"(\d{1,9}(?:\.\d{1,6})?) ?(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
LONGEST_DURATION = timedelta(days=36500)
LAST_MOMENT = datetime.max.replace(microsecond=0)


def read_stamp(text: str, near: datetime | None) -> datetime:
    """Read a month-first or ISO stamp. A two-digit year is the one nearest to `near`, or else to today."""
    found = STAMP.fullmatch(" ".join(plain(text).split()))
    if not found:
        example = write_stamp(near or datetime.now())
        hint = " A year before 100 has four digits, such as 0009." if _ONE_DIGIT_YEAR.match(text) else ""
        if STAMP.fullmatch(f"{text.strip()} 19:00"):
            raise Mistake(f'"{text}" is not a stamp: it needs a time too, as in {text.strip()}-19:00.')
        raise Mistake(f'"{text}" is not a stamp. Write the date, month first, then the time: {example}.{hint}')
    digits = found["iso_year"] or found["year"]
    if len(digits) == 3 and near and near.year >= 1100:
        raise Mistake(f'The year in "{text}" seems to lack a digit. If it is meant, write 0{digits}.')
    year = _year(digits, near or datetime.now())
    month, day = int(found["iso_month"] or found["month"]), int(found["iso_day"] or found["day"])
    hour, minute, second = _hour(found), int(found["minute"] or 0), int(found["second"] or 0)
    if not 1 <= month <= 12:
        raise Mistake(f'There is no month {month} in "{text}": stamps are month first, MM/DD/YY.')
    if not 1 <= year <= MAXYEAR:
        raise Mistake(f'The year in "{text}" must be between 1 and {MAXYEAR}.')
    if hour > 23 or minute > 59 or second > 59:
        raise Mistake(f'There is no such time of day as in "{text}": the day ends at 23:59:59.')
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        raise Mistake(f'"{text}" is no date: {_MONTHS.split()[month - 1]} {year} has no day {day}.') from None


def _year(digits: str, near: datetime) -> int:
    earliest = min(max(near.year - 50, 1), MAXYEAR - 99)
    return int(digits) if len(digits) > 2 else earliest + (int(digits) - earliest) % 100


def _hour(found: re.Match[str]) -> int:
    hour, half = int(found["hour"]), (found["half"] or "").lower()
    if hour > 12 and half == "a":
        raise Mistake(f'"{found[0]}" has an afternoon hour marked am.')
    if not half or hour > 12:
        return hour
    return hour % 12 + (12 if half == "p" else 0)


def write_stamp(moment: datetime, near: datetime | None = None) -> str:
    """The year has four digits if two would be read as another century's by a clock at `near`."""
    year = f"{moment.year % 100:02}"
    if near and _year(year, near) != moment.year:
        year = f"{moment.year:04}"
    return f"{moment.month:02}/{moment.day:02}/{year}-{moment.time().isoformat('seconds')}"


def spell_stamp(moment: datetime) -> str:
    """The date in words, so that a swapped day and month is noticed."""
    weekday, month = _WEEKDAYS.split()[moment.weekday()], _MONTHS.split()[moment.month - 1]
    time = moment.time().isoformat("seconds" if moment.second else "minutes")
    return f"{weekday} {moment.day} {month} {moment.year}, {time}"


def to_seconds(moment: datetime) -> int:
    """A moment as a whole number, which is all that a sheet can hold."""
    return (moment - datetime.min) // timedelta(seconds=1)


def from_seconds(seconds: int) -> datetime:
    return shifted(datetime.min, timedelta(seconds=seconds))


def shifted(moment: datetime, span: timedelta) -> datetime:
    """It stops at either end of the calendar, so that a game which is there can still be looked at."""
    try:
        return moment + span
    except OverflowError:
        return LAST_MOMENT if span > timedelta() else datetime.min


def check_end(what: str, end: datetime) -> None:
    if end >= LAST_MOMENT:
        raise Mistake(f"{what} would run past the year {MAXYEAR}, where the calendar ends.")


def read_duration(text: str) -> timedelta:
    """Read `5s`, `1h30m` or `2 days`."""
    typed = " ".join(plain(text).lower().split())
    if len(typed) > 60 or not re.fullmatch(f"(?:{_SPAN} ?)+", typed, re.ASCII):
        raise Mistake(f'"{text}" is not a length of time. Write a number with s, m, h or d, such as 10m or 24h.')
    sizes = {unit[0]: size for unit, size in _UNITS.items()}
    seconds = sum(float(number) * sizes[unit[0]] for number, unit in re.findall(_SPAN, typed))
    if seconds > LONGEST_DURATION.total_seconds():
        raise Mistake(f'"{text}" is too long: the limit is {LONGEST_DURATION.days} days.')
    return timedelta(seconds=seconds)


def read_turn(text: str) -> timedelta | None:
    """Read the length of a turn; `free` has none."""
    if text.strip().lower() == "free":
        return None
    length = read_duration(text)
    if not length or length.microseconds:
        raise Mistake('A turn is "free" or a whole number of seconds, such as 5s: stamps have no finer part.')
    return length


def spell_duration(length: timedelta) -> str:
    left, parts = round(length.total_seconds()), []
    for unit in ("day", "hour", "minute", "second"):
        count, left = divmod(left, _UNITS[unit])
        if count:
            parts.append(counted(count, unit))
    return " ".join(parts) or "0 seconds"
