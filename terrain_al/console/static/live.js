// The live view. Touching it holds the frame, so a correction lands on what the operator saw.

import { DECIDED } from './classes.js';
import { $, answerButtons, choice, perform, sentence, setText, settle } from './controls.js';
import { canEdit, changed, onChange, pause, randomKey, repeat, request, robot } from './link.js';
import { drawWhole } from './picture.js';

const STALE_MS = 3000;
const STEP = 0.025;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const figure = $('live-picture');
const marker = figure.querySelector('.spot');
const viewer = randomKey();
const enableAnswers = answerButtons($('live-answers'), correct, DECIDED);
let view = 'mask';
let shown = null; // { run, frame, time }
let spot = null; // { x, y }, in fractions of the frame

export const isCorrecting = () => spot !== null;

async function nextFrame() {
  if (spot || robot.link !== 'up' || !figure.offsetParent) return false;
  const { run } = robot.state;
  const after = shown?.run === run ? shown.frame : 0;
  const response = await request(`live?${new URLSearchParams({ run, viewer, view, after })}`);
  if (response.status === 204) return true;
  const began = performance.now();
  const image = await createImageBitmap(await response.blob());
  if (!spot) {
    drawWhole(figure, image);
    shown = { run, frame: Number(response.headers.get('X-Frame')), time: Date.now() };
    render();
  }
  image.close();
  await pause(2 * (performance.now() - began)); // Most of a slow link is left to the questions.
  return true;
}

function mark(x, y) {
  if (!shown || !canEdit()) return;
  if (!spot) settle($('live'));
  const inside = (value) => Math.max(0, Math.min(value, 1));
  spot = { x: inside(x), y: inside(y) };
  Object.assign(marker.style, { left: `${100 * spot.x}%`, top: `${100 * spot.y}%` });
  changed();
}

export function release() {
  if (!spot) return;
  spot = null;
  settle();
  changed();
}

function correct(answer) {
  perform({ do: 'teach', run: shown.run, frame: shown.frame, ...spot, answer }, release);
}

function render() {
  const { state, link } = robot;
  const stale =
    !shown || link !== 'up' || state.camera !== 'live' || Date.now() - shown.time > STALE_MS;
  let note = state?.fault ? sentence(state.fault) : '';
  if (stale) note = shown ? 'Stale picture' : 'No picture yet';
  if (spot) note = 'Held: what is the marked spot?';
  setText($('live-note'), note);
  figure.classList.toggle('stale', stale && !spot);
  marker.hidden = $('live-answers').hidden = !spot;
  $('legend').hidden = Boolean(spot);
  enableAnswers(canEdit());
}

figure.addEventListener('pointerdown', (event) => {
  const box = figure.getBoundingClientRect();
  if (event.button === 0)
    mark((event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height);
});
figure.addEventListener('keydown', (event) => {
  if (!(event.key in ARROWS)) return;
  event.preventDefault();
  const [right, down] = ARROWS[event.key];
  mark(spot ? spot.x + STEP * right : 0.5, spot ? spot.y + STEP * down : 0.5);
});
$('cancel').addEventListener('click', release);
choice($('views'), (chosen) => {
  view = chosen;
  $('legend-mask').hidden = view !== 'mask';
  $('legend-doubt').hidden = view !== 'doubt';
  release();
});
onChange(render);
repeat(nextFrame);
