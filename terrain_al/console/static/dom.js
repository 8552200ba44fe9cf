// Finding, copying and writing to elements. Text only ever goes in as text.

export const $ = (id) => document.getElementById(id);
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);

// Writes only what differs, or a screen reader would repeat it at every heartbeat.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
