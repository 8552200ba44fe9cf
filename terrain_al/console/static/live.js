// The live view. Touching it holds the frame, so a correction lands on what the operator saw, and
// the frame stays to show what the correction did.

import { DECIDED, KINDS } from './classes.js';
import { answerButtons, choice, perform, settle, signed } from './controls.js';
import { $, sentence, setText } from './dom.js';
import { canEdit, changed, onChange, repeat, robot } from './link.js';
import { say } from './message.js';
import { onBack, onSwitch, panel, showPanel } from './panels.js';
import { placeBox } from './picture.js';
import { isChosen, isFresh, showHeld, showNewest, shown } from './stream.js';
import { drawStroke, onStroke, thinned } from './stroke.js';

const figure = $('live-picture');
const enableAnswers = answerButtons($('live-answers'), correct, DECIDED);
let view = 'mask';
// run; frame, or label until its picture has come; points marked; boxes that last changed;
// ids taught on it; and drawn, which names the mask on the screen.
let held = null;

export const isCorrecting = () => held !== null;
export const marked = () => (held?.points.length ? held : null);
export const holds = (id) => Boolean(held?.ids.has(id));

function hold(source) {
  if (!held) settle($('live'));
  held = { run: robot.state.run, points: [], boxes: [], ids: new Set(), ...source };
  showPanel('live');
}

export function release() {
  if (!held) return;
  held = null;
  settle($('work'));
  changed();
}

// Holds the frame of some labels that have just changed, and outlines them.
export function showOnFrame({ id, boxes }) {
  if (!holds(id)) hold({ label: id, ids: new Set([id]) });
  Object.assign(held, { points: [], boxes });
}

function mark(points) {
  if (!canEdit() || shown?.run !== robot.state.run) return;
  if (!held) hold({ frame: shown.frame });
  if (held.frame) Object.assign(held, { points, boxes: [] });
  changed();
}

function correct(answer) {
  const taught = held;
  const { run, frame, points } = taught;
  perform({ do: 'teach', run, frame, points: thinned(points), answer }, ({ id, boxes }) => {
    taught.ids.add(id);
    Object.assign(taught, { points: [], boxes });
  });
}

async function refresh() {
  if (robot.link !== 'up' || !figure.offsetParent) return false;
  const was = held;
  if (!was) {
    await showNewest(view, () => !held);
    return true;
  }
  const mask = `${robot.state.revision} ${view}`;
  if (was.drawn === mask) return false;
  const source = was.frame ? { frame: was.frame } : { label: was.label };
  if (await showHeld(source, view, () => held === was)) was.frame = shown.frame;
  was.drawn = mask;
  changed();
  return true;
}

// The choice of cameras shows only if there are several.
function listCameras(names) {
  const options = [...$('source').options].map((option) => option.value);
  if (options.length && `${options}` === `${names}`) return;
  $('source').replaceChildren(...names.map((name) => new Option(sentence(name), name)));
  $('source').hidden = !names[0];
}

const camera = () => robot.state.cameras[$('source').value];
const isCurrent = () =>
  isChosen() && (robot.state.log === 'paused' || (camera().camera === 'live' && isFresh()));

function note(stale) {
  if (held && !held.frame) return 'Loading…';
  if (held) return marked() && $('mode').value === 'correct' ? 'What is marked?' : 'Held frame';
  if (stale) return shown ? 'Stale picture' : 'No picture yet';
  return sentence(camera().fault);
}

function outline(box) {
  return placeBox(Object.assign(document.createElement('i'), { className: 'box' }), box);
}

onChange(() => {
  const { state, link } = robot;
  if (state) listCameras(Object.keys(state.cameras));
  if (held && (state.frozen || state.run !== held.run)) {
    if (!state.frozen) say('terrain_al has restarted, so the held frame was let go');
    release();
  }
  const stale = held ? !held.frame : !(link === 'up' && isCurrent());
  setText($('live-note'), note(stale));
  setText($('live-hint'), state?.frozen ? 'Unfreeze to correct it.' : 'Tap or draw to correct it.');
  figure.classList.toggle('stale', stale);
  drawStroke(figure, held?.points ?? []);
  $('live-boxes').replaceChildren(...(held?.frame ? held.boxes : []).map(outline));
  $('live-foot').classList.toggle('held', Boolean(held));
  enableAnswers(canEdit() && held?.points.length > 0);
});

for (const { name } of KINDS) {
  const item = signed('count', name);
  item.lastElementChild.replaceWith(sentence(name));
  $('legend-mask').append(item);
}
onStroke(figure, () => held?.points ?? [], mark);
$('resume').addEventListener('click', release);
choice($('views'), (chosen) => {
  view = chosen;
  $('legend-mask').hidden = view !== 'mask';
  $('legend-doubt').hidden = view !== 'doubt';
  changed();
});
onSwitch(() => panel() === 'live' || release());
onBack(isCorrecting, release);
repeat(refresh);
