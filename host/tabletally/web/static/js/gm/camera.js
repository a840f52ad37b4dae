// What the camera over the tray sees. Pictures are asked for only while they are on show.

import { Component } from "../../vendor/preact-10.29.8/preact.module.js";
import { request } from "../common/api.js";
import { html } from "../common/html.js";
import { toggle } from "../widgets/controls.js";
import { cameraChoice, chooseCamera, listCameras } from "./camera_choice.js";

const LOOK_MS = 700;
const LIST_MS = 3000;

/** `secret` is the GM's key, or the token of a GM's device. */
export class CameraView extends Component {
  async componentDidMount() {
    while (!this.gone) {
      if (!document.hidden) {
        const { result, error } = await request(this.props.secret, "/api/camera/view");
        this.setState({ view: result ?? { dice: [], advice: [error.message] } });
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
      ${view?.tilt >= 5 && html`<p class="note">The dice show that the camera is tilted by ${view.tilt}°, and it allows for that.</p>`}
      ${view?.drawn && html`<p class="note">These dice are drawn by the simulator, and read by the real reader.</p>`}`;
  }
}

/** Nothing, at a table that can have no camera. */
export class CameraCard extends Component {
  async componentDidMount() {
    this.setState((await request(this.props.secret, "/api/camera")).result);
    while (!this.gone) {
      if (this.state.shown && !document.hidden) await this.list();
      await new Promise((resolve) => setTimeout(resolve, LIST_MS));
    }
  }

  componentWillUnmount() {
    this.gone = true;
  }

  async list() {
    const cameras = await listCameras(this.props.secret);
    this.setState({ cameras, fitted: cameras.choices ? Boolean(cameras.inUse) : this.state.fitted });
  }

  render({ secret }, { fitted, canChoose, cameras, refusal, shown = false }) {
    const show = (shown) => {
      this.setState({ shown });
      if (shown) this.list();
    };
    const choose = async (camera) => {
      this.setState({ refusal: await chooseCamera(secret, camera) });
      await this.list();
    };
    return (fitted || canChoose) && html`
      <section class="card stack">
        <h2 class="label">Camera</h2>
        ${toggle(fitted ? "Show the tray" : "Choose a camera to read dice", shown, show)}
        ${shown && cameraChoice(cameras, choose)}
        ${shown && refusal && html`<p role="alert">${refusal}</p>`}
        ${shown && fitted && html`<${CameraView} secret=${secret} />`}
      </section>`;
  }
}
