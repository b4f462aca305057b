"""Telling a new name from a new chronicle or character. Where the file leaves that in doubt, its owner is asked."""

import json
from collections.abc import Iterable

from msgspec.structs import replace

from engine import Mistake
from engine.names import find, fold, misspelling_of
from mailbot import config
from mailbot.letters.wording import word
from mailbot.play.phrases import say
from mailbot.store.chronicles import Chronicles
from mailbot.store.shapes import Configured, ConfiguredCharacter


def follow_titles(settings: config.Config, chronicles: Chronicles) -> None:
    """Give each stored chronicle the title that the file now has for it, and shelve those that have left."""
    ids, applied = chronicles.ids(), chronicles.configs()
    left, new = {id: applied[id].title or title for title, id in ids.items()}, []
    for each in settings.chronicles:
        match [title for title in (each.title, *each.formerly) if fold(title) in ids]:
            case []:
                new.append(each)
            case [title]:
                del left[id := ids[fold(title)]]
                if title != each.title:
                    chronicles.retitle(id, fold(each.title))
            case titles:
                raise Mistake(word(say("titles_of_two_games", title=each.title, titles=titles)))
    for id, title in left.items():
        for each in new:
            if not find(title, each.replaces) and _is_like_chronicle(each, applied[id], title):
                raise Mistake(word(say("is_it_retitled", title=each.title, old=_quoted(title))))
        if not applied[id].shelved:
            chronicles.configure(id, replace(applied[id], shelved=True))


def _is_like_chronicle(new: config.Chronicle, old: Configured, title: str) -> bool:
    """A club begins many games with one storyteller and one list, so these say nothing of one that ended long ago."""
    casts = ([each.name for each in new.characters], [each.name for each in old.characters])
    same_table = _share(new.storytellers, old.storytellers) or new.list == old.others.get("list") or _share(*casts)
    return new.rules == old.rules and (_sound_alike(new.title, title) or (same_table and not old.shelved))


def ask_if_renamed(title: str, new: config.Character, leaving: Iterable[ConfiguredCharacter]) -> None:
    for old in leaving:
        alike = (
            set(new.players) & set(old.players)
            or (old.traits and (new.traits, new.aspects) == (old.traits, old.aspects))
            or _share((new.name, *new.aliases), (old.name, *old.aliases))
            or _sound_alike(new.name, old.name)
        )
        if alike and not find(old.name, new.replaces):
            raise Mistake(word(say("is_it_renamed", title=title, name=new.name, old=_quoted(old.name))))


def _sound_alike(one: str, other: str) -> bool:
    return bool(misspelling_of(one, [other]) or misspelling_of(other, [one]))


def _share(some: Iterable[str], others: Iterable[str]) -> bool:
    return not set(map(fold, some)).isdisjoint(map(fold, others))


def _quoted(name: str) -> str:
    """As it would be written in the file."""
    return json.dumps(name, ensure_ascii=False)
