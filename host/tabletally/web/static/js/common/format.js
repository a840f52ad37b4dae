export const figure = (number) => String(number).replace("-", "−");
export const signed = (number) => (number > 0 ? `+${number}` : figure(number));
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const dateAndTime = (seconds) => new Date(seconds * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** Rounded, but never to a certainty that is not one. */
export function percent(chance) {
  if (chance > 1e-9 && chance < 0.005) return "<1%";
  if (chance < 1 - 1e-9 && chance >= 0.995) return ">99%";
  return `${Math.round(chance * 100)}%`;
}
