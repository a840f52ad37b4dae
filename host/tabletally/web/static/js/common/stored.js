// What a page keeps through a reload. In a browser that blocks storage, it lasts only until then.
const unsaved = new Map();

/** Each page of a browser is a device of its own, so that a laptop can be both the GM and the TV. */
export function stored(topic = "") {
  const name = `tabletally ${location.pathname}${topic}`;
  const attempt = (use) => {
    try {
      return use();
    } catch {
      return null;
    }
  };
  return {
    read: () => unsaved.get(name) ?? attempt(() => localStorage.getItem(name)),
    /** Whether it will outlast a reload. */
    write(text) {
      const saved = attempt(() => localStorage.setItem(name, text) ?? true);
      if (!saved) unsaved.set(name, text);
      return saved;
    },
  };
}
