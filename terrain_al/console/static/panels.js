// Which panel a phone shows, and the browser's Back, which closes things before it leaves.

import { choice, settle } from './controls.js';
import { $ } from './dom.js';
import { changed, onChange } from './link.js';

const layers = []; // { isOpen, close }, the topmost first.
const topmost = () => layers.find((layer) => layer.isOpen());

export const panel = () => document.body.dataset.panel;

export const showPanel = choice($('panels'), (chosen) => {
  if (chosen === panel()) return;
  document.body.dataset.panel = chosen;
  $('panels').dispatchEvent(new Event('switch'));
  changed();
});

export const onSwitch = (listener) => $('panels').addEventListener('switch', listener);
export const onBack = (isOpen, close) => layers.unshift({ isOpen, close });

onBack(
  () => panel() !== 'question' && $('panels').offsetParent,
  () => showPanel('question'),
);

// One extra entry in the browser's history stands for all that is open.
onChange(() => {
  if (topmost() && !history.state) history.pushState('open', '');
});

addEventListener('popstate', () => {
  if (history.state) return; // Forward.
  const layer = topmost();
  if (!layer) return history.back();
  layer.close();
  settle();
  changed();
});
