// The question. Once on the screen it stays until this operator answers or dismisses it.

import { answerButtons, perform, settle, unsettle } from './controls.js';
import { $, setText } from './dom.js';
import { canEdit, changed, onChange, robot } from './link.js';
import { isCorrecting } from './live.js';
import { loadPicture, windowView } from './picture.js';

// After an answer the learner chooses again. Its new best question is worth this long a wait;
// past that, the best one whose picture is already here goes up.
const PATIENCE_MS = 50;
const PREFETCHED = 2;

const draw = windowView($('question-stage'));
const enableAnswers = answerButtons($('question-answers'), answer);
const pictures = new Map(); // By id: the picture, or null while it loads.
let run = null;
let shown = null;
let last = null; // The picture last answered, which Undo may want.
let wanted = null; // The id of a question that Undo has brought back, until it is shown.
let waitUntil = 0;
let openBefore = []; // At the last answer. A question beyond these shows a new choice.

function answer(word) {
  const asked = shown;
  const pressed = performance.now();
  openBefore = robot.state.questions;
  perform({ do: 'answer', run: asked.run, id: asked.id, was: null, answer: word }, () => {
    last = asked;
    shown = null;
    waitUntil = pressed + PATIENCE_MS;
    setTimeout(changed, waitUntil - performance.now() + 1);
    setTimeout(changed, waitUntil - performance.now() + 200);
  });
}

function fetchPicture(id) {
  if (pictures.has(id)) return;
  pictures.set(id, null);
  loadPicture(run, id).then(
    (picture) => {
      if (picture.run === run) pictures.set(id, picture);
      changed();
    },
    () => pictures.delete(id), // The next heartbeat tries again.
  );
}

function choose(state) {
  if (state.run !== run) {
    run = state.run;
    pictures.clear();
    last = wanted = null;
  }
  if (robot.sending) return;
  const open = state.questions;
  for (const id of pictures.keys()) if (!open.includes(id)) pictures.delete(id);
  if (!open.includes(wanted)) wanted = null;
  if (wanted) {
    fetchPicture(wanted);
    if (pictures.get(wanted)) put(pictures.get(wanted));
    return;
  }
  if (!shown) {
    const patient = performance.now() < waitUntil;
    if (patient && open.every((id) => openBefore.includes(id))) return;
    const next = (patient ? open.slice(0, 1) : open).map((id) => pictures.get(id)).find(Boolean);
    if (next) put(next);
  }
  open
    .filter((id) => id !== shown?.id)
    .slice(0, shown ? PREFETCHED : 1)
    .forEach(fetchPicture);
}

function put(picture) {
  // Whoever undoes their last answer knows the picture, and has the right key ready.
  (picture === last && wanted ? unsettle : settle)($('question'));
  [shown, wanted] = [picture, null];
  draw(picture);
  $('question').dataset.id = picture.id;
}

// Shows this question next, and no other before it.
export function bringBack(id) {
  if (last?.id === id) pictures.set(id, last);
  [shown, wanted] = [null, id];
}

// Moves on if this question is the one on the screen; returns whether it was.
export function dismiss(id) {
  if (shown?.id !== id) return false;
  [shown, last] = [null, shown];
  return true;
}

// Why the question on the screen can no longer be answered, if so.
function closed(state) {
  if (!shown || robot.sending) return '';
  if (shown.run !== state.run) return 'terrain_al has restarted. Saved labels are kept.';
  return state.questions.includes(shown.id) ? '' : 'This question was answered or withdrawn.';
}

function idle(state) {
  if (state.frozen) return 'The model is frozen. Unfreeze it to go on teaching.';
  if (state.questions.length) return 'Loading the question…';
  if (state.error) return 'No questions until the fault above is mended.';
  if (state.camera === 'none') return 'Questions start when the camera does.';
  return 'Nothing to ask now. Show the robot some new ground.';
}

onChange(() => {
  const { state } = robot;
  enableAnswers(false);
  if (!state) return;
  if (state.frozen) shown = null;
  choose(state);
  const reason = closed(state);
  // For a moment after an answer the old picture stays, so that the panel does not flash.
  const empty = !shown && performance.now() > waitUntil + 150;
  $('question-stage').classList.toggle('empty', empty);
  $('question-stage').classList.toggle('closed', Boolean(reason));
  $('question-cover').hidden = !(reason || empty);
  $('next').hidden = !reason;
  setText($('question-cover').firstElementChild, reason || idle(state));
  const what = state.checks.includes(shown?.id) ? 'Check question' : 'Question';
  const named = `${what} ${state.next_number}${shown?.from}`;
  const title = isCorrecting() ? 'Resume Live to answer' : named;
  if (shown || empty) setText($('question-number'), shown && !reason ? title : '');
  enableAnswers(canEdit() && Boolean(shown) && !reason && !isCorrecting());
});

$('next').addEventListener('click', () => {
  shown = null;
  changed();
});
