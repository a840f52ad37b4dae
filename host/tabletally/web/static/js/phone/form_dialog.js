// The dialog that slides up to ask for a choice's fields, or for a second thought.

import { classes, html } from "../common/html.js";
import { button, iconButton } from "../widgets/controls.js";
import { allAnswers } from "./answers.js";
import { draftOf, keepDraft } from "./drafts.js";
import { fieldList } from "./form_fields.js";
import { isSending, session, ui, update } from "./store.js";

/**
 * `submit(answers, label)` and the optional `preview(answers)` resolve to replies. `body` is shown above the
 * fields, and a form with no `submit` only shows that. What is typed into one that names a `draft` is kept until
 * it has been sent. `picker(answer)` draws the fields that are listed in `picked`, in a way of its own.
 * One that names a `game` closes when another is played.
 */
export function openForm(form) {
  delete ui.folds.form;
  const typed = form.draft && draftOf(form.draft);
  const answers = allAnswers(form.fields, { ...form.answers, ...typed });
  update({ form: { fields: [], verb: form.label, ...form, answers, typed, resumed: Boolean(typed) } });
  previewForm();
}

const isUnfinished = ({ fields, answers }) =>
  fields.some(({ kind, ratings, optional, key }) => (ratings || ["text", "faces", "several"].includes(kind)) && !optional && !answers[key]);

export async function previewForm() {
  const { form } = ui;
  if (!form?.preview) return;
  form.previewed = isUnfinished(form) ? null : await form.preview(form.answers);
  update();
}

export const closeDialog = () => update({ form: null });

function answer(changes) {
  const { form } = ui;
  Object.assign(form.answers, changes);
  form.typed = { ...form.typed, ...changes };
  form.refused = null;
  if (form.draft) keepDraft(form.draft, form.typed);
  update();
  previewForm();
}

function startAgain() {
  keepDraft(ui.form.draft);
  openForm({ ...ui.form, answers: {}, refused: null });
}

async function onSubmit(event) {
  event.preventDefault();
  const { form } = ui;
  if (isSending(form.label)) return;
  const reply = await form.submit(form.answers, form.label);
  if (reply.ok && form.draft) keepDraft(form.draft);
  // If it may have happened, the form must not stay ready to do it again.
  if (!reply.ok && reply.error.code !== "unknown") form.refused = reply;
  else if (ui.form === form) ui.form = null;
  update();
}

/** A dialog is only modal when a script has opened it. Left to itself, it would focus its Close button. */
function show(dialog) {
  if (!ui.form) return void dialog?.close();
  if (!dialog || dialog.open) return;
  dialog.showModal();
  (dialog.querySelector("[autofocus]") ?? dialog.querySelector("h2")).focus();
}

export function formDialog() {
  // A tap above a form that has been typed in was most likely meant to put the keyboard away.
  const onClick = ({ target, currentTarget }) => target === currentTarget && !ui.form.typed && closeDialog();
  const ref = (dialog) => show(dialog); // a new function, so that it is called at every redraw
  return html`
    <dialog ref=${ref} aria-label=${ui.form?.label} onCancel=${closeDialog} onClick=${onClick}>
      ${ui.form && contents(ui.form)}
    </dialog>`;
}

function contents({ label, hint, body, picker, picked = [], fields, answers, previewed, refused, verb, submit, resumed }) {
  const outcome = refused ?? previewed;
  const foreseen = outcome?.summary && `If you confirm: ${outcome.summary}`;
  const said = session.online ? (outcome?.error?.message ?? foreseen) : "Offline. Reconnecting…";
  const listed = fields.filter(({ key }) => !picked.includes(key));
  return html`
    <form class="stack" key=${label} onSubmit=${onSubmit}>
      <div class="row"><h2 class="grow" tabindex="-1">${label}</h2>${iconButton("close", "Close", closeDialog)}</div>
      ${hint && html`<p class="note">${hint}</p>`}
      ${resumed && html`<div class="row"><p class="note grow">This is what you typed last time.</p>${button("Start again", startAgain)}</div>`}
      ${body}
      ${picker?.(answer, answers)}
      ${listed.length > 0 && fieldList("form", listed, answers, (key, value) => answer({ [key]: value }))}
      ${submit && html`
        <div class="stack confirming">
          <p class=${classes("outcome", outcome?.error && "refused")} role="status">${said}</p>
          <button class="button main large" disabled=${!session.online} aria-busy=${isSending(label)}>${verb}</button>
        </div>`}
    </form>`;
}
