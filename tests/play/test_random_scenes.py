"""Seeded random games with talk in free time, a party that splits and meets again, and a memory.

A game that fails prints its mails. MAILBOT_TEST_GAMES sets how many are played, and MAILBOT_TEST_SEED the first.
"""

import os
import re
from collections import Counter
from datetime import datetime, timedelta
from itertools import count
from random import Random
from typing import NamedTuple

import pytest

from engine.gametime import write_stamp
from mailbot.play import drafting
from tests.club import CASTS, DAY, LIST, TELLER
from tests.play.test_random_games import PLANTED, RULINGS, check_ledger, check_letters, checked_book, order

FIRST = int(os.environ.get("MAILBOT_TEST_SEED", 0))
SEEDS = range(FIRST, FIRST + int(os.environ.get("MAILBOT_TEST_GAMES", 1)))
STEPS, MINUTE, HIDDEN = 70, timedelta(minutes=1), "Nightjar"
# Each post has one of these in its prose, by which it is followed into the book.
MARK = re.compile(r"\bsaid\d+x\b")


def address(name):
    return f"{name.lower()}@example.org"


class Scene(NamedTuple):
    title: str
    clock: datetime
    length: timedelta | None
    cast: list[str]
    # The digest of its draft, unless it has none or a stale one.
    draft: str | None


class Post(NamedTuple):
    name: str
    secret: bool
    stamp: datetime
    minute: datetime


class View:
    """The game between two steps."""

    def __init__(self, club):
        self.scenes, self.posts = [], {}
        with club.bot.games() as games:
            chronicle = games["rust"].chronicle
            cast = chronicle.cast.characters.values()
            self.sheets = {each.name: chronicle.sheets[each.id] for each in cast}
            self.parked = games.records.tally()["parked"]
            for scene in chronicle.scenes.values():
                names = [each.name for each in chronicle.cast.in_scene(scene.id)]
                draft = drafting.shown(chronicle, scene.turn) and scene.turn.draft.digest
                self.scenes.append(Scene(scene.name, scene.clock, scene.length, names, draft))
                for action in chronicle.actions_in(scene, scene.clock, datetime.max):
                    post = Post(chronicle.cast[action.character].name, action.secret, action.stamp, action.minute)
                    self.posts |= dict.fromkeys(MARK.findall(action.text), post)

    def scene_of(self, name):
        (scene,) = [scene for scene in self.scenes if name in scene.cast]
        return scene

    def in_slot(self, name, secret, stamp):
        """The marks of what a post with that stamp replaces."""
        scene = self.scene_of(name)

        def is_rival(post):
            if scene.length:
                return (post.stamp - scene.clock) // scene.length == (stamp - scene.clock) // scene.length
            return post.minute == stamp.replace(second=0)

        return {mark for mark, post in self.posts.items() if post[:2] == (name, secret) and is_rival(post)}


class Game:
    """Each move returns the scenes that it has to do with."""

    def __init__(self, club, rules, players, chance):
        self.club, self.rules, self.players, self.chance = club, rules, players, chance
        self.numbers, self.checked = count(1), 0
        self.planted = {word: PLANTED[word] for word in (HIDDEN, "umbral")} | {"tellernote": {TELLER}}
        for name in players:
            self.planted[f"{name.lower()}secret"] = {address(name), TELLER}
            self.planted[f"{name.lower()}note"] = {address(name)}
        # The posts that must reach the book, by their marks; those that have; and the turns that may be reopened.
        self.owed, self.told, self.resolved = {}, set(), []
        self.say(TELLER, f"add {HIDDEN}: Fire 4\nhide {HIDDEN}\nscene Hall")
        self.view = View(club)

    # Sending

    def say(self, person, text):
        return self.reply(self.club.last(person, "welcome"), text)

    def reply(self, letter, text):
        print(f"{letter.to}, to the {letter.kind} {letter.subject!r}: {text!r}")
        self.club.now += 60  # Stay under the limit on answers.
        letters = self.club.reply(letter, text, quote=False)
        print("   ", [(each.kind, "NOT DONE" in each) for each in letters if each.to in (letter.to, LIST)])
        return letters

    def rule(self, scene, text):
        return self.say(TELLER, f"in {scene.title}\n{text}")

    def send(self, name, stamp, secret=False, orders=False):
        """A post. Returns the letters for its writer."""
        mark, scene = f"said{next(self.numbers)}x", self.view.scene_of(name)
        word, subject = f"{name.lower()}secret" if secret else "plain", f"[Rust] {name} - {write_stamp(stamp)}"
        foe = self.chance.choice([each for each in self.players if each != name])
        text = f"{mark} " + (order(self.rules, self.chance.randrange(72), word, foe) if orders else f"{word}.")
        print(f"{subject}{', in secret' * secret}: {text!r}")
        self.club.now += 60
        if secret:
            letters = self.club.write(address(name), text, f"{subject} - {self.club.last(address(name)).key}")
        else:
            letters = self.club.post(name, text, subject=subject)
        before, self.view = self.view, View(self.club)
        if mark in self.view.posts:
            self.owed[mark] = self.view.posts[mark]
            self.forget(before.in_slot(name, secret, stamp if not scene.length else max(stamp, scene.clock)))
        else:  # Only a late post, or a change to an answered attack, is left to the storyteller.
            assert stamp < self.view.scene_of(name).clock or any("answered" in each for each in letters), letters
        return [each for each in letters if each.to == address(name)]

    def forget(self, marks):
        for mark in marks:
            del self.owed[mark]

    def fresh_stamp(self, scene):
        stamps = [post.stamp for post in self.view.posts.values() if post.name in scene.cast]
        return scene.clock if scene.length or not stamps else max(stamps) + MINUTE

    def new_draft(self, scene):
        drafts = [each for each in self.rule(scene, "draft") if each.kind == "draft" and "Retcon" not in each.subject]
        (draft,) = [each for each in drafts if len(self.view.scenes) == 1 or scene.title in each.subject]
        return draft

    def approve(self, scene, draft):
        letters = self.reply(draft, "approve anyway")
        if posted := [each for each in letters if each.kind == "resolution"]:
            self.resolved.append(scene)
        return posted

    def anyone(self):
        name = self.chance.choice(self.players)
        return name, self.view.scene_of(name)

    def anywhere(self):
        return self.chance.choice(self.view.scenes)

    # The players' moves

    def post(self):
        name, scene = self.anyone()
        stamp = scene.clock + (scene.length or MINUTE) * self.chance.choice([0, 0, 0, 1, 1, 2, 3, -1])
        self.send(name, stamp, secret=self.chance.random() < 0.2, orders=self.chance.random() < 0.35)
        return [scene]

    def think_again(self):
        name, scene = self.anyone()
        stamp = self.fresh_stamp(scene)
        self.send(name, stamp)
        first = {mark: self.owed[mark] for mark in self.view.in_slot(name, False, stamp)}
        receipt = next(each for each in self.send(name, stamp) if each.kind == "receipt")
        if first.keys() <= self.view.posts.keys():  # The second went to the storyteller.
            return [scene]
        answer = self.club.answer(self.reply(receipt, "keep both"))
        assert ("Both are in the story" in answer) == (not scene.length), answer
        self.owed |= {} if scene.length else first
        return [scene]

    def withdraw(self):
        name, scene = self.anyone()
        own = [post for post in self.view.posts.values() if post.name == name]
        if own and not scene.length:
            post = self.chance.choice(own)
            when = self.chance.choice([write_stamp(post.minute), f"{post.minute:%H:%M}"])
            answer = self.club.answer(self.say(address(name), f"withdraw {when}{' secret' * post.secret}"))
            if "answered" not in answer:
                self.forget(self.view.in_slot(name, post.secret, post.minute))
        return [scene]

    def remember(self):
        name, other = self.chance.sample(self.players, 2)
        own, word = name.lower(), self.chance.choice([*self.planted, "plain"])
        person, text = self.chance.choice(
            [
                (address(name), f"note {other}: Mind the {own}note."),
                (address(name), f"ask Is there a {own}secret here?"),
                (TELLER, f"note {name}: Mind the tellernote."),
                (TELLER, f"tell {name}: You find a {own}secret."),
            ]
        )
        assert "NOT DONE" not in self.club.answer(self.say(person, text))
        # An answer repeats what was asked, so only the word's beginning is sought.
        looking = self.chance.choice([f"search {word[:-1].lower()}", "recap", "cast", "notes", "history", "status"])
        reader = self.chance.choice([TELLER, address(name), address(other)])
        assert "NOT DONE" not in self.club.answer(self.say(reader, looking))
        return []

    def wait(self):
        print("Two days pass.")
        self.club.wait(2 * DAY)
        return self.view.scenes

    # The storyteller's

    def resolve(self):
        scene = self.anywhere()
        assert self.approve(scene, self.new_draft(scene))
        return [scene]

    def resolve_while_talk_goes_on(self):
        name, scene = self.anyone()
        if not scene.length:
            self.send(name, self.fresh_stamp(scene))
            draft, seen = self.new_draft(scene), set(self.view.posts)
            self.send(name, self.fresh_stamp(scene))
            (resolution,) = self.approve(scene, draft)
            assert set(MARK.findall(resolution.text)) <= seen
        return [scene]

    def act_unseen(self):
        scene = self.view.scene_of(HIDDEN)
        lines = order(self.rules, self.chance.randrange(72), "umbral", self.chance.choice(self.players)).splitlines()
        self.say(TELLER, "\n".join(f"as {HIDDEN}: {line}" for line in lines))
        return [scene]

    def give_ruling(self):
        name, scene = self.anyone()
        self.rule(scene, self.chance.choice(RULINGS[:7]).format(name=name))
        return [scene]

    def retcon(self):
        if self.resolved:
            then = self.chance.choice(self.resolved[-4:])
            ruling = self.chance.choice([*RULINGS[:6], *["narration:\nOtherwise."] * 3])
            text = f"retcon {write_stamp(then.clock)} - {then.title}\n{ruling}"
            letters = self.say(TELLER, text.format(name=self.chance.choice(then.cast)))
            for draft in (each for each in letters if each.kind == "draft" and "Retcon" in each.subject):
                self.reply(draft, self.chance.choice(["approve anyway", "approve anyway", "discard", "status"]))
        return self.view.scenes

    def answer_an_old_draft(self):
        """Its turn may be over, or its scene. It may be of a retcon that was left open."""
        if drafts := self.club.letters(TELLER, "draft")[-8:]:
            self.reply(self.chance.choice(drafts), self.chance.choice(["approve", "approve", "draft", "status"]))
        return self.view.scenes

    def name_no_scene(self):
        lines = ["draft", "announce:\nThunder.", "lore Rats: They bite.", "deadline 2d", "pause", "resume"]
        lines += [f"retcon {write_stamp(each.clock)}\ndiscard" for each in self.resolved[-2:]]
        self.say(TELLER, self.chance.choice(lines))
        return self.view.scenes

    def change_pace(self):
        scene = self.anywhere()
        self.rule(scene, "turn free" if scene.length else self.chance.choice(["turn 5s", "turn 2m"]))
        return [scene]

    def skip_ahead(self):
        scene = self.anywhere()
        self.rule(scene, f"next {write_stamp(scene.clock + self.chance.choice([-2, 1, 2, 30]) * MINUTE)}")
        return [scene]

    def begin_scene(self):
        scene = self.anywhere()
        names = self.chance.sample(self.players, self.chance.choice([0, 0, 2]))
        self.rule(scene, f"scene {self.new_title()}{': ' * bool(names)}{', '.join(names)}")
        return [scene, *map(self.view.scene_of, names)]

    def split(self):
        names = self.chance.sample([*self.players, HIDDEN], self.chance.choice([1, 1, 2]))
        self.regroup(f"split {self.new_title()}: {', '.join(names)}")
        return list(map(self.view.scene_of, names))

    def move(self):
        name, scene = self.chance.choice([*self.players, HIDDEN]), self.anywhere()
        self.regroup(f"move {name} to {scene.title}")
        return [scene, self.view.scene_of(name)]

    def merge(self):
        first, second = self.anywhere(), self.anywhere()
        if self.regroup(f"merge {first.title} into {second.title}"):
            scene = View(self.club).scene_of(first.cast[0])
            assert (scene.title, scene.clock) == (second.title, max(first.clock, second.clock))
        return [first, second]

    def regroup(self, line):
        answer = self.club.answer(self.say(TELLER, line))
        assert View(self.club).sheets == self.view.sheets
        return "NOT DONE" not in answer

    def new_title(self):
        return f"Room {next(self.numbers)} West"

    MOVES = (
        *[post] * 9,
        *[resolve, split, move, merge, remember] * 3,
        *[resolve_while_talk_goes_on, change_pace, withdraw, retcon, answer_an_old_draft] * 2,
        *[think_again, act_unseen, give_ruling, skip_ahead, begin_scene, name_no_scene, wait],
    )

    # What always holds

    def step(self, move):
        before = self.view
        touched = move(self)
        after = self.view = View(self.club)
        letters, self.checked = self.club.sent[self.checked :], len(self.club.sent)
        check_ledger(self.club)
        check_letters(letters, self.planted)
        assert not after.parked
        assert sorted(name for scene in after.scenes for name in scene.cast) == sorted([*self.players, HIDDEN])
        # A clock may be wound back over time that was skipped, never over time that was played.
        for played in self.resolved:
            assert all(after.scene_of(name).clock > played.clock for name in played.cast), played
        if move is not Game.skip_ahead:
            assert all(after.scene_of(name).clock >= before.scene_of(name).clock for name in before.sheets)
        for scene in (each for each in before.scenes if each.draft and each not in touched):
            assert scene in after.scenes
        self.follow_posts(letters)

    def follow_posts(self, letters):
        """Each is waiting or told, and not both."""
        for letter in letters:
            if letter.kind in ("resolution", "result"):
                self.told |= set(MARK.findall(letter.text))
        for mark in self.owed.keys() - self.told - self.view.posts.keys():
            # Secrets do not hold up an empty turn. One that the clock passes is late, and its writer is told so.
            post = self.owed.pop(mark)
            assert post.secret, mark
            assert any(each.to == address(post.name) and mark in each for each in letters), mark
        assert self.told <= self.owed.keys() - self.view.posts.keys()

    def play_out(self):
        """Resolve the turn of the earliest post that is left."""
        scene = self.view.scene_of(min(self.view.posts.values(), key=lambda post: post.stamp).name)
        assert self.approve(scene, self.new_draft(scene))
        return [scene]

    def check_books(self):
        for reader in (LIST, TELLER, *map(address, self.players)):
            book = checked_book(self.club, reader, self.planted)
            owed = [mark for mark, x in self.owed.items() if not x.secret or reader in (TELLER, address(x.name))]
            assert Counter(MARK.findall(book)) == Counter(owed), reader


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("rules", CASTS)
def test_random_games_of_several_scenes(open_club, rules, seed):
    chance = Random(f"{rules} {seed}")
    players = ["Oda", "Pim", "Vex", "Wren"][: 3 + (seed + (rules == "rpbpr")) % 2]
    cast = [CASTS[rules][at % 2] | {"name": name, "player": address(name)} for at, name in enumerate(players)]
    game = Game(open_club(rules, turn=chance.choice(["free", "free", "5s"]), character=cast), rules, players, chance)
    for _ in range(STEPS):
        game.step(chance.choice(Game.MOVES))
    while game.view.posts:
        game.step(Game.play_out)
    game.check_books()
