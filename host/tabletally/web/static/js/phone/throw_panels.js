// Every roll in play: a card for each that this page makes, and a panel for each throw that it assists or watches.

import { classes, html } from "../common/html.js";
import { isAwaited } from "../widgets/dice.js";
import { rollCard } from "./roll_card.js";
import { isInPlay, ownRoll, partIn, rolls, standIn } from "./rolls.js";
import { session, update } from "./store.js";
import { isOwnTurn, throwControls } from "./throw_controls.js";

const PARTS = ["leads", "assists", "watches"];

const reveal = (element) => void element?.scrollIntoView();

export function showThrows() {
  update({ tab: "play" });
  reveal(document.querySelector(".throw"));
}

export const showRoll = (player) => document.querySelectorAll(`.roll-card[data-player="${player}"]`).forEach(reveal);

/**
 * Those in which this page has a part come first, and scroll into view as they begin. With `anyones`, so does any other.
 * `only` lists the characters whose rolls to show.
 */
export function throwPanels({ anyones = false, only } = {}) {
  const foremost = session.latest.table.state.throw?.player;
  const isAnswered = (roll) => roll === ownRoll() && !roll.throw && standIn();
  const isShown = (roll) => isInPlay(roll) && (roll.throw || partIn(roll) === "leads") && !isAnswered(roll);
  const shown = rolls().filter((roll) => isShown(roll) && (only?.includes(roll.player) ?? true));
  const isFirst = (roll) => (partIn(roll) === "leads" ? roll === ownRoll() : roll.player === foremost);
  const rank = (roll) => PARTS.indexOf(partIn(roll)) * 2 + (isFirst(roll) ? 0 : 1);
  const isBusy = shown.some((roll) => partIn(roll) !== "watches");
  const draw = (roll) => (partIn(roll) === "leads" ? rollCard(roll) : panel(roll, partIn(roll) === "assists" && roll !== ownRoll()));
  return shown.length > 0 && html`
    <div class="throws stack" key="throws" ref=${anyones && !isBusy ? reveal : null}>${shown.sort((a, b) => rank(a) - rank(b)).map(draw)}</div>`;
}

function panel(roll, assists) {
  const { table } = session.latest;
  const awaited = assists ? isOwnTurn(roll) : table.readsDice && isAwaited(roll.throw, table);
  return html`
    <section key="throw ${roll.player} ${assists}" class=${classes("card roll throw", awaited && "awaited")} aria-label="${roll.name}'s throw">
      <div><h2 class="label">${assists ? `You are assisting ${roll.name}` : `${roll.name}'s throw`}</h2><p class="note">${roll.throw.terms}</p></div>
      ${throwControls(roll, roll.throw)}
    </section>`;
}
