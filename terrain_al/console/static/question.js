// The question. Once on the screen it stays until this operator answers or dismisses it.

import { $, answerButtons, perform, setText, settle } from './controls.js';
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
const answered = new Set(); // Until a state arrives that knows of it.
let run = null;
let shown = null;
let waitUntil = 0;
let openBefore = []; // At the last answer. A question beyond these shows a new choice.

function answer(word) {
  const { id } = shown;
  const pressed = performance.now();
  openBefore = robot.state.questions;
  perform({ do: 'answer', run: shown.run, id, was: null, answer: word }, () => {
    answered.add(id);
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
    answered.clear();
  }
  for (const kept of [pictures, answered]) {
    for (const id of kept.keys()) if (!state.questions.includes(id)) kept.delete(id);
  }
  const open = state.questions.filter((id) => !answered.has(id));
  if (robot.sending) return;
  if (!shown) {
    const patient = performance.now() < waitUntil;
    if (patient && open.every((id) => openBefore.includes(id))) return;
    shown = (patient ? open.slice(0, 1) : open).map((id) => pictures.get(id)).find(Boolean) ?? null;
    if (shown) {
      draw(shown);
      settle($('question'));
    }
  }
  open
    .filter((id) => id !== shown?.id)
    .slice(0, shown ? PREFETCHED : 1)
    .forEach(fetchPicture);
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
  if (shown || empty) setText($('question-id'), shown ? `Question ${shown.id}` : '');
  enableAnswers(canEdit() && Boolean(shown) && !reason && !isCorrecting());
});

$('next').addEventListener('click', () => {
  shown = null;
  changed();
});

// An undone answer may reopen its question before any state has shown it closed.
export const forgetAnswered = () => answered.clear();
