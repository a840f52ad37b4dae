// The game's spends at their present prices, in groups, with those that cannot be bought now at the end.

import { html } from "../common/html.js";
import { menu } from "./menu.js";
import { extrasRow } from "./play_tab.js";
import { session, ui } from "./store.js";

// This tab takes whatever no other tab does, so that nothing the engine offers can be missed.
const PLACED_GROUPS = ["throw", "dice", "weaving", "call", "sheet", "npcs", "traits", "progress", "crew", "story", "corrections", "players"];

export const spends = () => session.latest.choices.menu.filter(({ group }) => !PLACED_GROUPS.includes(group));

/**
 * The engine puts the most used first, but a row must not move from under the finger that just tapped it.
 * So until the tab is opened again, whatever could be bought at some time keeps its place in `ui.order`.
 */
export function spendTab() {
  const priced = spends().filter(({ section }) => section);
  const buyable = priced.filter(({ unavailable }) => !unavailable).map(({ item }) => item);
  ui.order = [...new Set([...ui.order, ...buyable])];
  const placed = ui.order.flatMap((key) => priced.filter(({ item }) => item === key));
  const group = (heading, choices, options) =>
    choices.length > 0 && html`<section class="spends" key=${heading}><h2 class="label">${heading}</h2>${menu(choices, options)}</section>`;
  const sections = [...new Set(placed.map(({ section }) => section))];
  const others = spends().filter(({ section }) => !section);
  if (!priced.length) return menu(others, { open: true });
  return [
    extrasRow(),
    sections.map((heading) => group(heading, placed.filter(({ section }) => section === heading))),
    group("Other things", others),
    group("Not now", priced.filter((choice) => !placed.includes(choice))),
  ];
}
