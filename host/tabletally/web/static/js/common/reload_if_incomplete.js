// A browser never fetches a failed script or stylesheet again, so a drop during loading would leave the page blank.
// This is a plain script, so that it is listening before any module is fetched.

addEventListener(
  "error",
  ({ target }) => target.matches?.("script, link[rel=stylesheet]") && setTimeout(() => location.reload(), 2000),
  { capture: true },
);
