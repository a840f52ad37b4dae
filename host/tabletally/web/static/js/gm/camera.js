// What the camera over the tray sees. Pictures are asked for only while they are on show.

import { Component } from "../../vendor/preact-10.29.8/preact.module.js";
import { html } from "../common/html.js";
import { toggle } from "../widgets/controls.js";

const LOOK_MS = 700;

async function get(path, secret) {
  const response = await fetch(`/api/camera${path}`, { headers: { Authorization: `Bearer ${secret}` } });
  return response.json();
}

/** `secret` is the GM's key, or the token of a GM's device. */
export class CameraView extends Component {
  async componentDidMount() {
    while (!this.gone) {
      if (!document.hidden) {
        const lost = { dice: [], advice: ["The table is not answering."] };
        this.setState({ view: await get("/view", this.props.secret).catch(() => lost) });
      }
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    }
  }

  componentWillUnmount() {
    this.gone = true;
  }

  render(_, { view }) {
    const faces = view?.dice.map(({ face, sure }) => `${face}${sure ? "" : "?"}`).join(", ") || "none";
    return html`
      <p role="status">${view ? view.advice.join(" ") || "The picture is good." : "Looking…"}</p>
      <div class="camera">
        ${view?.picture && html`<img src="data:image/jpeg;base64,${view.picture}" alt="The tray. Dice found: ${faces}" />`}
      </div>
      ${view?.drawn && html`<p class="note">These dice are drawn by the simulator, and read by the real reader.</p>`}`;
  }
}

/** Nothing, at a table that has no camera. */
export class CameraCard extends Component {
  async componentDidMount() {
    this.setState(await get("", this.props.secret).catch(() => ({})));
  }

  render({ secret }, { fitted, shown = false }) {
    return fitted && html`
      <section class="card stack">
        <h2 class="label">Camera</h2>
        ${toggle("Show the tray", shown, (shown) => this.setState({ shown }))}
        ${shown && html`<${CameraView} secret=${secret} />`}
      </section>`;
  }
}
