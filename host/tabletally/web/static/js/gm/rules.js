// A game's rules: changing them, taking a correction, and giving the figures that no source confirms.

import { refusal } from "../common/api.js";
import { html } from "../common/html.js";
import { stored } from "../common/stored.js";
import { openForm } from "../phone/form_dialog.js";
import { callApi, session, toast, update } from "../phone/store.js";
import { button } from "../widgets/controls.js";
import { fileField } from "../widgets/file_field.js";
import { differenceList } from "../widgets/notices.js";
import { packed } from "./toml_file.js";

const MOST = 99;

const onlyTheHouse = (figures) => figures.every(([, , , houses]) => houses.length > 0);

export function rulesBanners() {
  const { figures, corrected, playing } = session.latest.desk;
  const { uid, name, title } = session.latest.game;
  const later = stored(` correction ${uid} ${corrected[playing]}`);
  const putOff = () => {
    later.write("later");
    update();
  };
  return [
    figures.length > 0 && html`
      <div class="banner">
        <p class="grow">${onlyTheHouse(figures) ? "How great is the players' House?" : `${title} needs ${figures.length > 1 ? "some figures" : "a figure"} from your book.`}</p>
        ${button(onlyTheHouse(figures) ? "Choose" : "Enter", () => askFigures(playing, figures), "main")}
      </div>`,
    corrected[playing] && !later.read() && html`
      <div class="banner">
        <p class="grow">These rules have a correction.</p>
        ${button("Not now", putOff)}${button("See how", () => review(playing, name, {}), "main")}
      </div>`,
  ];
}

/** Asks for whatever a game that has just been set up is missing: that game, or the one in play. */
export async function thenAskFigures(request, game) {
  const reply = await request;
  if (reply.ok) {
    const { result } = await send(null, game ? `?game=${game}` : "");
    if (result?.figures.length) askFigures(result.game, result.figures);
  }
  return reply;
}

function askFigures(game, figures) {
  const field = ([key, label, value, houses]) =>
    houses.length > 0
      ? { key, label, kind: "pick", value: String(value), options: houses.map(([each, house]) => [String(each), house]) }
      : { key, label, kind: "number", value, low: 0, high: MOST };
  openForm({
    label: onlyTheHouse(figures) ? "Choose a House" : "From your book",
    verb: "Keep with this game",
    hint: onlyTheHouse(figures) ? "A greater House has more enemies." : "No public source confirms these. The table has assumed what is shown.",
    fields: figures.map(field),
    submit(answers) {
      const wrong = figures.find(([key]) => !/^\s*\d{1,2}\s*$/.test(answers[key]));
      if (wrong) return refusal(`${wrong[1]} is a number from 0 to ${MOST}.`);
      return send({ game, figures: Object.fromEntries(figures.map(([key]) => [key, Number(answers[key])])) });
    },
  });
}

export function chooseRules({ id, name, ruleset }) {
  const { rulesets, corrected } = session.latest.desk;
  const take = async (chosen) => {
    const { result: file, error } = await packed(chosen);
    if (error) show(name, [], error.message);
    else review(id, name, { file });
  };
  openForm({
    label: `Rules of ${name}`,
    verb: "See what will differ",
    body: html`
      ${corrected[id] && html`<div class="actions">${button("See the corrected rules", () => review(id, name, {}))}</div>`}
      ${fileField("A house rule's file", take, ".toml")}`,
    fields: [{ key: "ruleset", label: "Or a ruleset", kind: "pick", value: ruleset in rulesets ? ruleset : Object.keys(rulesets)[0], options: Object.entries(rulesets) }],
    submit: ({ ruleset }) => review(id, name, { ruleset }),
  });
}

/** Nothing changes until the GM has seen what will. */
async function review(game, name, wanted) {
  const reply = await send({ game, ...wanted, preview: true });
  const lines = reply.result?.differences ?? [];
  const hint = reply.error?.message ?? (lines.length ? "From now on. The log so far stays as it is." : "Nothing would differ.");
  async function take() {
    const taken = await thenAskFigures(send({ game, ...wanted }), game);
    if (taken.ok) toast("The rules are changed");
    return taken;
  }
  show(name, lines, hint, lines.length > 0 && take);
  return { ok: true };
}

function show(name, lines, hint, submit) {
  const body = lines.length > 0 && differenceList(lines);
  openForm({ label: `New rules for ${name}`, verb: "Change the rules", hint, body, submit });
}

const send = (change, query = "") => callApi(`/api/rules${query}`, change && JSON.stringify(change));
