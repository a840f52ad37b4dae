// @ts-check
// All that the GM's page adds to a player's. `phone/gm_parts.js` fetches it.

import { html } from "../common/html.js";
import { computerCard } from "../computer/cards.js";
import { phoneHelp } from "../computer/phone_help.js";
import { podsCard } from "../computer/usb_pods.js";
import { deviceCard } from "../phone/device_card.js";
import { session } from "../phone/store.js";
import { CameraCard } from "./camera.js";
import { devicesCard, joiningCard } from "./devices.js";
import { downloadsCard } from "./downloads.js";
import { gamesCard } from "./games.js";

export { stoppedPage } from "../computer/cards.js";
export { firstGamePage } from "../computer/first_game.js";
export { gmBanners } from "./banners.js";
export { fightTab } from "./fight_tab.js";
export { gmPlayTab } from "./play_tab.js";
export { storyTab } from "./story_tab.js";

export function tableTab() {
  const camera = html`<${CameraCard} secret=${session.token} />`;
  return [joiningCard(), phoneHelp(), devicesCard(), gamesCard(), downloadsCard(), podsCard(), computerCard(), deviceCard(), camera];
}
