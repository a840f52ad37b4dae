"""The spends of the game, each at its present price."""

from msgspec.structs import replace

from tabletally.engine.menus.choices import Choice, Field, Situation, number, pick, submenu, text
from tabletally.engine.rules import pools, purchase_limits
from tabletally.engine.rules.purchases import favourite_key, price_of, usual_count
from tabletally.engine.ruleset import Item, Ruleset
from tabletally.engine.state import GM
from tabletally.util.wording import capital


def spends(at: Situation) -> list[Choice]:
    """Most used first, and otherwise the likeliest."""
    actor, ladder = at.actor, purchase_limits.ladder(at.rules, at.actor)
    keys = [key for key, item in at.rules.items.items() if item.is_for(gm=actor.for_gm)]
    keys.sort(
        key=lambda key: (
            -at.board.favourites.get(favourite_key(GM if actor.for_gm else actor.id, key), 0),
            _unlikelihood(at, at.rules.items[key]),
        )
    )
    choices = []
    for key in keys:
        item = at.rules.items[key]
        if item.price == "ladder" and purchase_limits.extra_dice(actor):
            # A failed roll of real dice is never tapped, so only the player knows which of these is meant.
            choices.append(_spend(at, key, "Another die", ladder))
            choices.append(_spend(at, key, "Die for a new roll", at.rules.tasks.ladder, new=True))
        else:
            choices.append(_spend(at, key, item.name, ladder))
    return choices


def for_the_next_roll(at: Situation) -> list[Choice]:
    """The only spends for which it matters which of the GM's characters buys them."""
    ladder = purchase_limits.ladder(at.rules, at.actor)
    items = [(key, item) for key, item in at.rules.items.items() if item.adds_die or item.hardens_own_task]
    return [_spend(at, key, item.name, ladder) for key, item in items if item.is_for(gm=True)]


def split_payments(at: Situation, choices: list[Choice]) -> list[Choice]:
    """The same spends again, asking how much to pay in Threat: a pod skips that question otherwise."""
    asking = []
    for choice in choices:
        if any(field.key == "threat" for field in choice.fields):
            fields = tuple(_all_in_threat(field) for field in choice.fields)
            asking.append(at.tried(replace(choice, fields=fields, unavailable=None, price="", group="")))
    return submenu(f"Pay in {at.rules.threat.name}", "split", asking)


def amounts(at: Situation) -> list[Choice]:
    rules, amount = at.rules, (number("n", "Amount", 2),)
    verbs = {"gain": "Gain", "spend": "Spend"}
    if not at.actor.for_gm:
        verbs["bonus"] = "Bonus"
        if rules.threat.players_add:
            verbs["threat"] = f"Add {rules.threat.name}"
    return submenu(
        "Enter amount",
        "amount",
        [Choice(label, f"{verb} {{n}}", fields=amount) for verb, label in verbs.items()],
    )


def conditions(rules: Ruleset, key: str, *, gm: bool) -> list[str]:
    """What an item needs and how often it can be had, in words."""
    item = rules.items[key]
    limited = rules.items[item.shares_limit or key]
    notes = []
    if item.needs_success and not (gm and item.gm_any_time):
        notes.append("After a success")
    if scope := purchase_limits.scope_for(limited, gm=gm):
        often = purchase_limits.describe(rules, limited, scope)
        notes.append(f"In a conflict, {often}" if limited.conflict == "limited" else capital(often))
    if item.conflict == "never":
        notes.append("Not in a conflict")
    return notes


def _unlikelihood(at: Situation, item: Item) -> int:
    """A die, what a conflict calls for, the GM's own spends, then the rest in the ruleset's order."""
    if item.adds_die:
        return 4 if item.free_die else 0
    if at.board.conflict and item.conflict == "limited" and not at.actor.for_gm:
        return 1
    return 2 if item.who == "gm" else 3


def _spend(at: Situation, key: str, label: str, ladder: tuple[int, ...], *, new: bool = False) -> Choice:
    rules, actor, item = at.rules, at.actor, at.rules.items[key]
    count = usual_count(item, at.actors)
    price = price_of(item, count, ladder)
    fields = _count_fields(item, count, len(ladder))
    command = f"buy {key} {{n}}" if fields else f"buy {key}"
    in_threat = price if item.adds_threat and not actor.for_gm else 0
    if price and not actor.for_gm and not item.adds_threat and rules.threat_pays_for(key):
        in_threat = max(0, price - pools.funds(at, actor))
        dearest = price_of(item, fields[0].high, ladder) if fields else price
        # What the pool cannot cover is offered in Threat, but never taken without asking.
        share = number(
            "threat", f"In {rules.threat.name}", in_threat, 0, min(dearest, 99), optional=not in_threat
        )
        fields, command = [*fields, share], command + " threat={threat}"
    if item.raises_difficulty and actor.for_gm and at.players:
        fields, command = [*fields, pick("seat", "Whose roll", at.player_options)], command + " seat={seat}"
    if item.widens_range and actor.for_gm:
        aimed = pick("seat", "Whose roll", (("", "Nobody's"), *at.player_options), optional=True)
        fields, command = [*fields, aimed], command + " seat={seat}"
    if item.makes_trait:
        fields, command = [*fields, text("name", "Trait's name", optional=True)], command + ' name="{name}"'
    choice = Choice(
        label,
        command + " new" * new,
        _price_label(rules, item, price, in_threat) if ladder or item.price != "ladder" else "",
        ". ".join(filter(None, [item.hint.rstrip("."), *conditions(rules, key, gm=actor.for_gm)])),
        confirm=item.ends_scene,
        fields=tuple(fields),
        item=key,
        group="spend",
    )
    # It is available if its cheapest form is, whoever it is aimed at.
    cheapest = replace(choice, command=choice.command.replace("{n}", "1").replace("seat={seat}", ""))
    return replace(choice, unavailable=at.tried(cheapest).unavailable)


def _count_fields(item: Item, count: int, dice_left: int) -> list[Field]:
    if item.price == "entered":
        return [number("n", "Price", count, high=item.most)]
    if item.adds_die:
        return [number("n", "Dice", count, high=dice_left, optional=True)] if dice_left > 1 else []
    if item.unit or item.per_player:
        label = f"{(item.unit or 'character').capitalize()}s"
        return [number("n", label, count, high=item.most, optional=not item.per_player)]
    return []


def _all_in_threat(field: Field) -> Field:
    return replace(field, optional=False, value=field.value or 1) if field.key == "threat" else field


def _price_label(rules: Ruleset, item: Item, price: int, in_threat: int) -> str:
    if item.price == "entered":
        return "?"
    if not in_threat:
        return str(price) if price else "free"
    return f"{price - in_threat or ''} +{in_threat} {rules.threat.name}".strip()
