"""Two games that differ only in the GM's secrets are the same to everyone else.

Their NPCs have other ratings, and each game has things behind the GM's screen that the other lacks.
Both are played with the same commands, taken from the menus, so whatever a later menu offers is played too.
A command is left out if the dice would not score alike in both, or the harm would not land alike.
"""

import re
from collections import Counter
from random import Random
from types import SimpleNamespace

import msgspec
import pytest

from tabletally import recap
from tabletally.devices.access import Access
from tabletally.engine.decide import decide
from tabletally.engine.entry import apply
from tabletally.engine.gm_view import gm_view
from tabletally.engine.language.parser import parse
from tabletally.engine.refusal import Refusal
from tabletally.engine.state import GM
from tabletally.engine.throw_views import face_views
from tabletally.mqtt.mirror import Mirror
from tabletally.mqtt.topics import Topics
from tabletally.web import broadcaster
from tests.support.pods import Room

pytestmark = pytest.mark.quick

MOVES = 120
# These would make the two games alike, or end them.
NOT_PLAYED = re.compile(
    r"(as \S+ )?(sheet|start|end|pause|leave|seat|join|rename|set|evening)\b|(npc|ship) (add|remove)"
)
NEVER_SHOWN = re.compile(r"@[34]\b|(?i:Changeling|Doom|Bomb|Assassin)")
OUTCOMES = ("successes", "passed", "points", "criticals", "backlash", "track", "resisted", "harm")
BY_CHANCE = re.compile(r'"(time|story_began)":[\d.]+|\b[0-9a-f]{12,32}\b')


def sheet(rules, more, ship=False):
    """Every figure that an NPC's sheet can hold. With `more`, each is higher."""
    ratings, tracks = (rules.ship.ratings, rules.ship.tracks) if ship else (rules.ratings, rules.tracks)
    figures = dict.fromkeys(ratings.skills, 0) | dict.fromkeys(ratings.attributes, 9)
    figures |= {key: 20 for key, track in tracks.items() if figures and track.sheet != "level"}
    figures |= {"resistance": 0} if figures else {}
    figures |= {"psyche": 5, "relic": 1} if rules.weaving.enabled else {}
    return " ".join(f"{key}={figure + more}" for key, figure in figures.items())


def preparations(rules):
    """Each is a pair: for the one game, and for the other."""
    yield "npc add Changeling hidden", "progress add Doom 8 marks=4 hidden"
    yield "progress add Bomb 30 resistance=2 hidden", "npc add Assassin hidden"
    for name, ship in (("Kor", False), ("Spy hidden", False), ("Raptor", True)):
        if rules.ship.tracks or not ship:
            yield (f"npc add {name}",) * 2
            yield tuple(f"as {name.split()[0]} sheet {sheet(rules, more, ship)}" for more in (0, 1))
    yield "npc add Guard like=Spy", "npc add Guard like=Kor"
    for command in (f"as Ana sheet {sheet(rules, 0)}", "progress add Core 40", "progress add Trap 9 hidden"):
        yield command, command


def typed(random, rules):
    """A login and a pair of commands that no menu would make: they have a secret in their own text."""

    def by_the_gm(more):
        terms = f"target={11 + more} focus={2 + more}"
        rolls = [
            f"as Kor roll 7 19 {terms} difficulty=1",
            f'"AS" Kor arm {terms} react',
            f"as Kor assist {terms}",
        ]
        weaves = [f"as Kor weave power=2 roll=11 relic={1 + more}", f"as Kor sheet relic={1 + more}"]
        return [
            *(weaves if rules.weaving.enabled else rolls),
            f"as Kor sheet new {sheet(rules, more)}",
            f"hit Kor {2 + more}",
        ]

    behind_the_screen = [
        (f"as Changeling sheet {sheet(rules, 0)}", "progress Doom +1"),
        ("hit Bomb 3", "as Assassin roll 17 18 target=9 difficulty=1"),
        ("trait Masked on=Changeling", "rename Doom DOOM"),
        ("rename Changeling CHANGELING", "hit Assassin 1"),
        *(
            (command,) * 2
            for command in ("npc show Spy", "npc hide Spy", "progress show Trap", "progress hide Trap")
        ),
    ]
    name = random.choice(["Changeling", "Doom", "Bomb", "Assassin", "@3", "@4", "Kor"])
    guesses = [
        f"hit {name} 1 pierce=3",
        f"hit {name} 99",
        f"progress {name} +1",
        f"as {name} gain",
        f"assist target=9 seat={name}",
    ]
    guesses += [
        f"roll 3 target=9 against={name}",
        f"oppose {name} roll=5",
        f"undo {name}",
        f"npc show {name}",
    ]
    return random.choice(
        [
            ("gm", random.choice(list(zip(by_the_gm(0), by_the_gm(1), strict=True)))),
            ("gm", random.choice(behind_the_screen)),
            ("seat1", (random.choice(guesses),) * 2),
        ]
    )


class Game:
    """A table with all its outlets. `seen` gives what anyone but the GM has been sent since the last look."""

    async def open(self, make_table, serve, ruleset):
        self.room = Room(lambda clock: make_table(ruleset, clock=clock), keypads=("gm", "seat1", "seat2"))
        self.table, self.published = self.room.table, []
        site = await serve(table=self.table)
        self.ana = await site.player("seat1")
        watchers = [await site.watcher(page=page) for page in ("phone", "screen", "overlay")]
        self.pages = [self.ana, await site.player("seat2"), *watchers]
        for page in self.pages:
            await page.ask("apps")  # the first messages have all come before its reply
        broker = SimpleNamespace(
            publish=lambda topic, payload, **_: self.published.append((topic, payload)), give_way=lambda: None
        )
        self.table.watch(Mirror(self.table, Topics("t", "homeassistant"), broker, commands=True).show)
        # A pod's keys only look around, so that they cannot play what would not score alike.
        self.submit = self.table.submit
        self.table.submit = lambda login, text, **_: self.table.preview(login, text)
        return self

    def outcome(self, login, text):
        """What the dice would score, how much harm would land, and what the GM could then undo."""
        table = self.table
        try:
            entry = decide(table.rules, table.state, table.entry, login, parse(text)).for_gm()
        except Refusal:
            return None
        after = apply(table.state, entry)
        view = gm_view(table.rules, after)
        scored = face_views(entry.actor, entry.check, entry.faces) if entry.check else ()
        harm = [
            level - npc.maxima.get(key, 0)
            if table.rules.track(key).counts_down
            else (level, level == npc.maxima.get(key))
            for npc in view.npcs
            for key, level in npc.tracks.items()
        ]
        dice = [
            face.successes for faces in (scored, *(throw.faces for throw in view.throws)) for face in faces
        ]
        scores = entry.verb != "odds" and not NEVER_SHOWN.search(text)
        results = [getattr(entry.result, name, None) for name in OUTCOMES if scores]
        return harm, dice, results, after.actors[GM].last_step

    async def seen(self):
        self.room.wait(0.05)
        for page in self.pages:
            await page.state(self.table.view.seq)
        frames = {name: draw for name, draw, _ in self.room.shown if name != "gm"}
        seen = {
            "screens": {name: draw.__self__ for name, draw in frames.items()},  # these say what differs
            "pixels": {name: draw().image.tobytes() for name, draw in frames.items()},
            "topics": [BY_CHANCE.sub("", f"{topic} {payload.decode()}") for topic, payload in self.published],
            "pages": [
                BY_CHANCE.sub("", text) for page in self.pages for text in page.heard if '"beat"' not in text
            ],
        }
        for record in (self.room.shown, self.published, *(page.heard for page in self.pages)):
            record.clear()
        return seen


def leaves(choices):
    return [leaf for choice in choices for leaf in (leaves(choice.choices) if choice.choices else [choice])]


def answer(random, field):
    if field.options:
        return random.choice(field.options)[0]
    if field.kind == "faces":
        return ",".join(str(random.randint(field.low, field.high)) for _ in range(2))
    if field.kind == "number" and not field.optional:
        return random.randint(
            field.low, min(field.high, 20 if field.high >= 20 > field.value > 5 else 3 + field.low)
        )
    return field.value or ("Smoke" if field.kind == "text" and not field.optional else field.value)


def from_a_menu(random, table, login):
    """Each verb is as likely as any other, however many choices it has."""
    by_verb = {}
    for choice in leaves(table.menu(login)):
        if choice.command and not choice.unavailable and not NOT_PLAYED.match(choice.command):
            by_verb.setdefault(re.match(r"(as \S+ )?\S+", choice.command)[0], []).append(choice)
    urgent = [verb for verb in by_verb if re.search("assist|bank|oppose|resist|hit|show", verb)]
    choice = random.choice(by_verb[random.choice([*by_verb, *urgent * 4])])
    return choice.fill({field.key: answer(random, field) for field in choice.fields})


def play(games, login, texts):
    """Returns the verb, if the command counted."""
    first, second = (game.outcome(login, text) for game, text in zip(games, texts, strict=True))
    if login != "gm" and not re.match(r"(as \S+ )?face", texts[0]):  # a die's worth is no secret
        assert games[0].table.preview(login, texts[0]) == games[1].table.preview(login, texts[1]), texts
    is_refused = first is None or second is None
    if first != second and (login == "gm" or not is_refused):
        return None
    replies = [game.submit(login, text, device="page") for game, text in zip(games, texts, strict=True)]
    told = [msgspec.json.encode(reply.state if login == "gm" else reply) for reply in replies]
    assert told[0] == told[1], texts
    return None if is_refused else parse(texts[0]).verb


async def compare(games, what):
    first, second = [await game.seen() for game in games]
    for outlet in first:
        assert first[outlet] == second[outlet], f"The {outlet} differ after {what}"


@pytest.mark.parametrize("ruleset", ["sta", "fallout", "weaving"])
async def test_nobody_but_the_gm_can_tell_the_games_apart(make_table, serve, ruleset, monkeypatch, request):
    monkeypatch.setattr(broadcaster, "REST", 0)
    monkeypatch.setattr(Access, "join_url", "http://table.local/#key")
    random, played = Random(request.config.getoption("seed")), Counter()
    games = [await Game().open(make_table, serve, ruleset) for _ in range(2)]
    table = games[0].table
    rules = table.rules

    for game in games:
        await game.seen()
    for texts in preparations(rules):
        assert all(game.submit("gm", text, device="page").ok for game, text in zip(games, texts, strict=True))
        await compare(games, texts)

    for _ in range(MOVES * request.config.getoption("rounds")):
        login, chance = random.choice(["gm", "gm", "seat1", "seat2"]), random.random()
        if chance < 0.3:
            login, texts = typed(random, rules)
        else:
            texts = ["undo" if chance < 0.35 else from_a_menu(random, table, login)] * 2
            if NEVER_SHOWN.search(texts[0]):
                continue
        played[play(games, login, texts)] += 1
        await compare(games, texts)
        if random.random() < 0.4:
            face = random.choice([5, 7, 8, 18, 20])
            for game in games:
                game.table.land([face])
            await compare(games, f"a {face}")
        keys = random.choice(["", "down", "down down pick", "up pick", "pick", "back back back"])
        holds = random.random() < 0.15
        for game in games:
            (game.room.pod("seat1").hold() if holds else game.room.pod("seat1")).tap(keys)
        await compare(games, f"Ana's keys: {keys}")

    assert played["as"] > 10 and played.total() - played[None] > MOVES / 3, played
    recaps = ["".join(recap.export(game.table.folder, "html")) for game in games]
    assert recaps[0] == recaps[1]
