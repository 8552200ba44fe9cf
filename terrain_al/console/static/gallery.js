// The labels, a page at a time, and the dialog that changes or deletes one.

import { ANSWERS } from './classes.js';
import {
  $,
  answerButtons,
  enable,
  onPress,
  perform,
  say,
  sentence,
  setText,
  settle,
} from './controls.js';
import { canEdit, changed, onChange, pause, repeat, request, robot } from './link.js';
import { loadPicture, windowView } from './picture.js';

const DOUBTED = 0.5;

const draw = windowView($('editor-stage'));
const enableAnswers = answerButtons($('editor-answers'), (answer) =>
  edit({ do: 'answer', answer }),
);
let tiles = new Map(); // By thumbnail address.
let page = 0;
let listed = '';
let editing = null; // { run, id, was }

$('filter').append(...ANSWERS.map((word) => new Option(sentence(word), word)));

// Whole rows: one on a wide screen, and as many as a thumb cares to scroll on a phone.
function pageSize() {
  const style = getComputedStyle($('tiles'));
  return style.gridTemplateColumns.split(' ').length * style.getPropertyValue('--rows');
}

const query = () => `answer=${$('filter').value}&size=${pageSize()}&page=${page}`;

async function refresh() {
  if (robot.link !== 'up' || !$('tiles').offsetParent) return false;
  const asked = query();
  const wanted = `${robot.state.run} ${robot.state.revision} ${asked}`;
  if (wanted === listed) return false;
  if (listed.endsWith(asked)) await pause(300); // The next question goes first.
  const reply = await (await request(`labels?${asked}`)).json();
  if (asked !== query()) return true;
  if (!listed.endsWith(asked)) $('tiles').scrollTo(0, 0);
  listed = wanted;
  page = reply.page;
  setText($('page'), `${page + 1} / ${reply.pages}`);
  $('earlier').disabled = page === 0;
  $('later').disabled = page === reply.pages - 1;
  const focused = document.activeElement;
  tiles = new Map(reply.labels.map((label) => tile(reply.run, label)));
  $('tiles').replaceChildren(...tiles.values());
  if ($('tiles').contains(focused)) focused.focus({ preventScroll: true });
  return true;
}

function turnTo(wanted) {
  page = Math.max(0, wanted);
  changed();
}

function tile(run, { id, answer, doubt }) {
  const address = `thumbnail/${run}/${id}`;
  const button = tiles.get(address) ?? $('tile').content.firstElementChild.cloneNode(true);
  const [image, word, flag] = button.children;
  if (!image.naturalWidth) image.src = address;
  word.textContent = answer;
  flag.hidden = doubt < DOUBTED;
  button.className = `tile ${answer}`;
  button.setAttribute('aria-label', `Label ${id}: ${answer}${flag.hidden ? '' : ', doubted'}`);
  button.onclick = () => open(run, id, answer);
  return [address, button];
}

async function open(run, id, was) {
  try {
    const picture = await loadPicture(run, id);
    if ($('editor').open) return; // A slow picture must not replace the one being judged.
    draw(picture);
  } catch (error) {
    say(`cannot show label ${id}: ${error.message}`, { alarm: true });
    return;
  }
  editing = { run, id, was };
  setText($('editor-title'), `Label ${id} is ${was}`);
  $('editor').showModal();
  settle($('editor'));
  changed();
}

async function edit(command) {
  await perform({ ...command, ...editing });
  close();
}

function close() {
  $('editor').close();
  settle(); // Other buttons lie beneath.
  changed();
}

onChange(() => {
  enableAnswers(canEdit());
  enable($('delete'), canEdit());
});
onPress($('delete'), () => edit({ do: 'delete' }));
$('close').addEventListener('click', close);
$('filter').addEventListener('change', () => turnTo(0));
$('earlier').addEventListener('click', () => turnTo(page - 1));
$('later').addEventListener('click', () => turnTo(page + 1));
repeat(refresh);
