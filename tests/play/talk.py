"""Moves for games in free time."""

from tests.club import CASTS


def speak(club, name, time, words, **options):
    return club.post(name, words, subject=f"[Rust] {name} - 03/14/15-{time}", **options)


def in_order(text, *words):
    places = [text.index(each) for each in words]
    return places == sorted(places)


def four(rules="rpbpr"):
    """Oda and Pim, and their doubles Cy and Dee."""
    doubles = [
        each | {"name": name, "player": f"{name.lower()}@example.org"}
        for each, name in zip(CASTS[rules], ("Cy", "Dee"), strict=True)
    ]
    return CASTS[rules] + doubles
