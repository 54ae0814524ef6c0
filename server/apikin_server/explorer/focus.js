// Keeps the keyboard's place when a part of the page is drawn again, and after Back.

/** What finds an element's counterpart in a new drawing: its id, its `data-key` or its address. */
export function keyOf(element) {
  const attribute = ["id", "data-key", "href"].find((name) => element?.hasAttribute(name));
  return attribute && `[${attribute}="${CSS.escape(element.getAttribute(attribute))}"]`;
}

export function focusKey(key, within = document.querySelector("main")) {
  const element = key && within.querySelector(key);
  element?.focus({ preventScroll: true });
  return Boolean(element);
}

/**
 * Notes the focus inside `region`, and returns a function that puts it back after a redraw.
 * From a `.more` link it goes to the first `.result` that is new.
 */
export function holdFocus(region) {
  const active = document.activeElement;
  if (!region.contains(active)) return () => {};
  const key = keyOf(active);
  const known = active.matches(".more") && region.querySelectorAll(".result .name").length;
  return () => {
    if (document.activeElement !== document.body && document.activeElement !== region) return;
    const next = known && region.querySelectorAll(".result .name")[known];
    if (next) next.focus();
    else if (!focusKey(key, region)) {
      region.tabIndex = -1;
      region.focus({ preventScroll: true });
    }
  };
}
