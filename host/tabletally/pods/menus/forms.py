"""One of the engine's choices as a form: its fields are asked one after another, and then it is submitted."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from tabletally.engine.menus.choices import Action, Answer, Choice, Field
from tabletally.pods.active_seat import ActiveSeat
from tabletally.pods.content import outcomes
from tabletally.pods.dialogs.faces import Faces, ask_faces
from tabletally.pods.dialogs.lists import Checklist, Entry, Options
from tabletally.pods.dialogs.steps import Close, Number, Outcome, Reader, Speller, Stay, confirm
from tabletally.pods.dialogs.thirds import Thirds, by_name

Answers = Mapping[str, Answer]
Accept = Callable[[Answer], Outcome]
Lookup = Callable[[], Choice | None]  # finds a choice again, as it is now

_SUBJECTS = ("who", "which")  # the fields that say whom or what the rest of a form is about
_FROM_MANY: tuple[Action, ...] = ("hit", "npc-show", "npc-copy")  # each begins by picking a name
_NOT_ASKED = ("assist",)  # a list in the command's own notation. On a pod, assistants join a throw


def of_a_roll(active: ActiveSeat, player: int | None, action: Action) -> "Form | None":
    """If that can be done now about that character's roll."""

    def look_up() -> Choice | None:
        roll = active.roll(player)
        return roll.actions.get(action) if roll else None

    choice = look_up()
    return Form(active, choice, look_up) if choice else None


class Form:
    """Asks for the required fields. Holding the last press asks for the optional ones too.

    Faces come after all of those, since Determination can change how many dice there are. Fields that share a
    budget are asked only until it is spent, and the rest get nothing.
    """

    def __init__(self, active: ActiveSeat, choice: Choice, look_up: Lookup = lambda: None) -> None:
        self._active, self.choice, self._look_up = active, choice, look_up
        asked = [field for field in choice.fields if field.key not in _NOT_ASKED]
        if choice.action in ("npc-add", "npc-prepare"):  # one number is all the sheet that most NPCs need
            asked = [replace(field, optional=False) if field.key == "target" else field for field in asked]
        self._faces = [field for field in asked if field.kind == "face"]
        self.fields = [field for field in asked if field.kind != "face"]
        self.required = [field for field in self.fields if not field.optional]
        self.optional = [field for field in self.fields if field.optional]

    def entry(self) -> Entry:
        """Only a number or a list can be held, so where another step comes last, the entry is held."""
        choice, required = self.choice, self.required
        is_held = self.optional and (not required or not self._can_be_held(required[-1]))
        return Entry(
            choice.label,
            self.begin,
            choice.price,
            choice.hint,
            choice.unavailable,
            hold=partial(self.ask, required + self.optional, {}) if is_held else None,
            presses_after=choice.confirm + sum(1 + (len(field.options) > 3) for field in required),
        )

    def field(self, key: str) -> Field:
        return next(field for field in self.fields if field.key == key)

    def begin(self) -> Outcome:
        return self.ask(self.required, {})

    def ask(self, fields: Sequence[Field], answers: Answers) -> Outcome:
        if not fields or self._points_left(answers) == 0:
            return self._ask_faces({**_zeros(fields), **answers})
        return self.ask_one(self._as_it_is_now(fields[0]), fields[1:], answers)

    def ask_one(self, field: Field, rest: Sequence[Field], answers: Answers) -> Outcome:
        def accept(value: Answer, then: Sequence[Field] = rest) -> Outcome:
            return self.ask(then, {**answers, field.key: value})

        more = partial(accept, then=self.optional) if self.optional and not (rest or field.optional) else None
        if field.kind == "number":
            return self._ask_number(field, rest, answers, accept, more)
        if field.kind == "text":
            return Speller(field.label, str(field.value), accept)
        if field.kind == "several":
            return Checklist(field.label, self.choice.label, dict(field.options), accept)
        if field.kind == "faces":
            return _ask_damage(field, answers, accept)
        options = [
            Entry(label, partial(accept, value), hold=more and partial(more, value))
            for value, label in field.options
        ]
        if field.key in _SUBJECTS and len(options) == 1 and rest:
            return options[0].choose()  # the next step names it
        if self._is_by_thirds(field):
            return Thirds(field.label, lambda: by_name(options))
        return Options(field.label, lambda: options, dict(field.options).get(str(field.value)))

    def submit(self, answers: Answers) -> Outcome:
        seq = self._active.table.view.seq
        reply = self._active.submit(self.choice.fill(answers))
        if reply.error:
            return Stay(reply.error.brief)
        if reply.state.seq == seq:  # it was a question, such as the odds
            return Reader(self.choice.label, reply.summary)
        return Close(outcomes.done(reply))

    def _ask_number(
        self, field: Field, rest: Sequence[Field], answers: Answers, accept: Accept, more: Accept | None
    ) -> Outcome:
        choice, left = self.choice, self._points_left(answers)
        title = f"{choice.label}: {left} left" if left else self._title(answers)

        def note(value: Answer) -> str:
            if field.key == "target" and self._lacks_a_sheet():
                return "Or fill in Character sheet in the menu, and just pick"
            # What a hit would do depends on Resistance, which a player may not learn by asking.
            if self._faces or choice.action == "hit" or (rest and value != left):
                return choice.hint
            command = choice.fill({**_zeros(rest), **answers, field.key: value})
            return outcomes.preview(self._active, choice, command) or choice.hint

        if field.options:
            return _number_or_blank(title, field, note, accept, more)
        high = min(field.high, left or field.high)
        value, values = min(int(field.value), high), range(field.low, high + 1)
        step = Number(title, field.label, value, values, note, accept, more)
        step.buys_a_die = choice.action == "buy-die"
        return step

    def _ask_faces(self, answers: Answers) -> Outcome:
        given = {field.key: field.value for field in self.fields} | dict(answers)
        usable = [field for field in self._faces if not given.get(field.unless)]
        usual = [field for field in usable if not field.optional]
        if not usual:
            return self._finish(answers)
        if len(usable) == len(usual) or not any(field.key in answers for field in self.optional):
            return self._ask_dice(usual, answers)
        counts = range(len(usual), len(usable) + 1)
        options = [Entry(str(n), partial(self._ask_dice, usable[:n], answers)) for n in counts]
        return Options("Dice rolled", lambda: options)

    def _ask_dice(self, dice: Sequence[Field], answers: Answers) -> Outcome:
        def accept(faces: Faces) -> Outcome:
            return self._finish({**answers, **{die.key: face for die, face in zip(dice, faces, strict=True)}})

        return ask_faces([f"Die {n} of {len(dice)}" for n in range(1, len(dice) + 1)], dice[0].high, accept)

    def _title(self, answers: Answers) -> str:
        for field in self.fields:
            if field.key in _SUBJECTS and (name := dict(field.options).get(str(answers.get(field.key)))):
                return f"{self.choice.label}: {name}"
        return self.choice.label

    def _lacks_a_sheet(self) -> bool:
        seat = self._active.seat
        return bool(seat and not seat.rated and any(each.action == "sheet" for each in self._active.menu))

    def _as_it_is_now(self, field: Field) -> Field:
        """A form may stay open for long, and meanwhile the GM may raise the Difficulty that it offers."""
        choice = self._look_up() or self.choice
        now = next((now for now in choice.fields if now.key == field.key), field)
        return replace(now, optional=field.optional)

    def _points_left(self, answers: Answers) -> int | None:
        budget = self.choice.budget
        return budget - sum(map(int, answers.values())) if budget else None

    def _finish(self, answers: Answers) -> Outcome:
        if self.choice.confirm:
            question = f"{self.choice.label}? {self.choice.hint}".strip()
            return confirm("Are you sure?", question, partial(self.submit, answers))
        return self.submit(answers)

    def _is_by_thirds(self, field: Field) -> bool:
        """Where no answer is likelier than the others, a cursor would be slower."""
        if field.ratings or (field.key == "seat" and not field.optional):
            return True
        return self.choice.action in _FROM_MANY and field.key == self.fields[0].key

    def _can_be_held(self, field: Field) -> bool:
        return field.kind in ("number", "pick") and not self._is_by_thirds(field)


def _number_or_blank(
    title: str, field: Field, note: Callable[[Answer], str], accept: Accept, more: Accept | None
) -> Outcome:
    """The blank lies one below the lowest number."""
    (blank, label), lowest = field.options[0], field.low - 1

    def answer(value: int) -> Answer:
        return blank if value == lowest else value

    value, values = lowest if field.value == blank else int(field.value), range(lowest, field.high + 1)
    return Number(
        title,
        field.label,
        value,
        values,
        lambda n: note(answer(n)),
        lambda n: accept(answer(n)),
        more and (lambda n: more(answer(n))),
        label,
    )


def _ask_damage(field: Field, answers: Answers, accept: Accept) -> Outcome:
    if field.count_from:
        count = len(str(answers[field.count_from]).split(","))
        titles = [f"New face {n} of {count}" for n in range(1, count + 1)]
    else:
        titles = [f"Die {n}" for n in range(1, field.most + 1)]
    return ask_faces(
        titles, field.high, lambda faces: accept(",".join(map(str, faces))), may_stop=not field.count_from
    )


def _zeros(fields: Sequence[Field]) -> Answers:
    return {field.key: 0 for field in fields}
