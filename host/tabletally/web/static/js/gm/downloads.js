// A story's recap and log, from any game, and the backup.

import { dateAndTime } from "../common/format.js";
import { html } from "../common/html.js";
import { openForm } from "../phone/form_dialog.js";
import { callApi, complain, session } from "../phone/store.js";
import { button } from "../widgets/controls.js";
import { icon } from "../widgets/icons.js";

const FORMS = [["html", "Recap"], ["csv", "CSV"], ["json", "JSON"]];

export const downloadButton = (label, path) => button([icon("download"), label], () => download(path).then(complain));

export function downloadsCard() {
  const { desk, game } = session.latest;
  return html`
    <section class="stack">
      <h2 class="label">Downloads</h2>
      <div class="actions">
        ${FORMS.map(([form, label]) => downloadButton(label, `export/${form}`))}${downloadButton("Backup", "backup")}
        ${button("An earlier story", () => chooseStory(desk.playing, game.name))}
        ${downloadButton("Every story", "export/all")}${downloadButton("Volunteer's card", "export/volunteer-card")}
      </div>
    </section>`;
}

export async function chooseStory(game, name) {
  const reply = await callApi(`/api/stories?game=${game}`);
  if (!reply.ok) return complain(reply);
  const stories = reply.result.stories
    .map(({ number, began }) => [String(number), `Story ${number}${began ? `, ${dateAndTime(began)}` : ""}`])
    .reverse();
  // The story in play has buttons of its own.
  const [likeliest] = (game === session.latest.desk.playing && stories[1]) || stories[0];
  openForm({
    label: name,
    verb: "Download",
    fields: [
      { key: "story", label: "Story", kind: "pick", value: likeliest, options: stories },
      { key: "form", label: "File", kind: "pick", value: "html", options: FORMS },
    ],
    submit: ({ story, form }) => download(`export/${form}?game=${game}&story=${story}`),
  });
}

/** A plain link would have to carry the token in its address. */
export const download = (path, body) =>
  callApi(`/api/${path}`, body, async (response) => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = decodeURIComponent(response.headers.get("Content-Disposition").match(/filename\*=UTF-8''([^;]*)/i)[1]);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
  });
