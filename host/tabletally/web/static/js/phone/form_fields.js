// A control for each kind of field that the engine asks for. The table turns the answers into a command.

import { classes, html } from "../common/html.js";
import { iconButton, toggle } from "../widgets/controls.js";
import { allAnswers } from "./answers.js";
import { facePad } from "./face_pad.js";
import { fold } from "./fold.js";
import { ratingButtons } from "./pair_picker.js";

const grid = (fields, answers, answer) =>
  html`<div class="fields">${fields.map((field) => control(field, answers[field.key], (value) => answer(field.key, value)))}</div>`;

/** The fields that are usually right are folded away. `answer(key, value)` is called on each change. */
export function fieldList(name, fields, given, answer) {
  const answers = allAnswers(fields, given);
  // A focus is decided afresh for each roll.
  const usual = fields.filter((field) => !field.optional || field.unfolded || (field.key === "focus" && field.options?.length > 1));
  const rare = fields.filter((field) => !usual.includes(field));
  if (!usual.length || !rare.length) return grid(fields, answers, answer);
  return [grid(usual, answers, answer), moreOptions(name, rare, answers, answer)];
}

/** Nothing that changes the outcome may be folded out of sight. */
export function moreOptions(name, fields, answers, answer) {
  const isUnusual = ({ key, value }) => `${answers[key]}` !== `${value}` || (key === "range" && value > 1) || (key === "dice" && value);
  const tag = (field) => html`<span class="tag gold">${describe(field, answers[field.key])}</span>`;
  return fold(name, { kind: "more", summary: html`More options ${fields.filter(isUnusual).map(tag)}` }, grid(fields, answers, answer));
}

function describe({ label, options = [] }, answer) {
  const shown = options.find(([value]) => value === answer)?.[1] ?? answer;
  return `${label}: ${shown === "" ? "empty" : shown}`;
}

export function control(field, value, set) {
  if (field.ratings) return ratingButtons(field, value, set);
  if (field.key === "focus" && field.options?.length > 1)
    return html`<div class="field wide" key="focus">${toggle(field.label, Boolean(value), (on) => set(on ? "focus" : ""))}</div>`;
  return CONTROLS[field.kind](field, value, set);
}

function focusNext(input) {
  const inputs = [...input.form.querySelectorAll("input")];
  inputs[inputs.indexOf(input) + 1]?.focus();
}

const CONTROLS = {
  /** One of many small numbers. The next takes the keyboard as soon as no further digit could follow. */
  rating({ key, label, high, optional, options, startsRow }, value, set) {
    const onInput = ({ target }) => {
      set(target.value);
      if (/^\d+$/.test(target.value) && (target.value * 10 > high || target.value === "0")) focusNext(target);
    };
    const onKeyDown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      focusNext(event.target);
    };
    return html`
      <label class=${classes("field rating-field", startsRow && "first-skill")} key=${key}>
        <span>${label}</span>
        <input type="text" inputmode="numeric" enterkeyhint="next" autocomplete="off" aria-label=${label} value=${value} placeholder=${options?.[0][1]}
          autofocus=${!optional} onFocus=${({ target }) => target.select()} onInput=${onInput} onKeyDown=${onKeyDown} />
      </label>`;
  },

  number({ key, label, low, high, options }, value, set) {
    const step = (by) => () => set(Math.max(low, Math.min(high, (Number(value) || 0) + by)));
    // A phone's number pad has no minus sign.
    return html`
      <div class="field" key=${key}>
        <span aria-hidden="true">${label}</span>
        <div class="stepper">
          ${iconButton("spend", `${label}: less`, step(-1), { repeats: true })}
          <input type="text" inputmode=${low < 0 ? "text" : "numeric"} aria-label=${label} value=${value} placeholder=${options?.[0][1]}
            onFocus=${({ target }) => target.select()} onInput=${({ target }) => set(target.value)} />
          ${iconButton("gain", `${label}: more`, step(1), { repeats: true })}
        </div>
      </div>`;
  },

  pick: ({ key, label, options }, value, set) => html`
    <label class=${classes("field", options.some(([, text]) => text.length > 11) && "wide")} key=${key} data-meaning=${key}>
      <span>${label}</span>
      <select aria-label=${label} value=${value} onChange=${({ target }) => set(target.value)}>
        ${options.map(([option, text]) => html`<option value=${option}>${text}</option>`)}
      </select>
    </label>`,

  several({ key, label, options }, value, set) {
    const chosen = value.split(",").filter(Boolean);
    const option = ([option, text]) =>
      toggle(text, chosen.includes(option), (on) => set((on ? [...chosen, option] : chosen.filter((each) => each !== option)).join(",")));
    return html`<div class="field wide" key=${key} role="group" aria-label=${label}><span>${label}</span>${options.map(option)}</div>`;
  },

  faces({ key, label, high, most }, value, set) {
    const faces = value.split(",").filter(Boolean);
    return html`
      <div class="field wide" key=${key} role="group" aria-label=${label}>
        <span>${label}: tap each face</span>
        <div class="row typed">
          <output class="grow">${faces.join(" ")}</output>
          ${iconButton("undo", "Take off the last face", () => set(faces.slice(0, -1).join(",")), { repeats: true })}
        </div>
        ${facePad(high, (face) => set([...faces, face].slice(0, most).join(",")), { repeats: true })}
      </div>`;
  },

  text: ({ key, label, optional }, value, set) => html`
    <label class="field wide" key=${key}>
      <span>${label}</span>
      <input type="text" aria-label=${label} value=${value} autocomplete="off" autofocus=${!value && !optional}
        onInput=${({ target }) => set(target.value)} />
    </label>`,
};
