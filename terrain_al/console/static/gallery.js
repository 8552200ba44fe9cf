// The labels, a page at a time.

import { ANSWERS } from './classes.js';
import { enable, kindOf, onPress, perform } from './controls.js';
import { $, copyOf, sentence, setText } from './dom.js';
import { nameOf, openEditor } from './editor.js';
import { canEdit, changed, onChange, pause, randomKey, readJson, repeat, request, robot } from './link.js';
import { onSwitch } from './panels.js';

let tiles = new Map(); // By thumbnail address.
let page = 0;
let listing = randomKey(); // The order stays as it is until this changes.
let listed = '';

for (const word of ANSWERS)
  $('filter').append(new Option(`${sentence(word)} only`, kindOf(word) ? `kind:${word}` : word));

// Whole rows: one on a wide screen, and as many as a thumb cares to scroll on a phone.
function pageSize() {
  const style = getComputedStyle($('tiles'));
  return style.gridTemplateColumns.split(' ').length * style.getPropertyValue('--rows');
}

const query = () => `show=${$('filter').value}&listing=${listing}&size=${pageSize()}&page=${page}`;

async function refresh() {
  if (robot.link !== 'up' || !$('tiles').offsetParent) return false;
  const asked = query();
  const wanted = `${robot.state.run} ${robot.state.revision} ${asked}`;
  if (wanted === listed) return false;
  if (listed.endsWith(asked)) await pause(300); // The next question goes first.
  const reply = await request(`labels?${asked}`, readJson);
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

function listAgain() {
  listing = randomKey();
  turnTo(0);
}

function tile(run, label) {
  const { id, number, answer, doubted, by } = label;
  const address = `thumbnail/${run}/${id}`;
  const button = tiles.get(address) ?? copyOf('tile');
  const [image, caption, flag] = button.children;
  if (!image.naturalWidth) image.src = address;
  caption.textContent = `${by ? 'Robot:' : number} ${answer}`;
  flag.hidden = !doubted;
  button.className = `tile ${kindOf(answer) ? 'ground' : answer}`;
  button.setAttribute('aria-label', `${nameOf(label)}: ${answer}${doubted ? ', doubted' : ''}`);
  button.onclick = () => openEditor(run, label);
  return [address, button];
}

// What concerns the robot's own labels shows only while there are any.
const ownOnly = new Option("The robot's only", 'robot');
onChange(() => {
  const count = robot.state?.own ?? 0;
  if (count && !ownOnly.isConnected) $('filter').append(ownOnly);
  if (!count && ownOnly.isConnected && !ownOnly.selected) ownOnly.remove();
  $('drop-own').hidden = !(count && ownOnly.selected);
  setText($('drop-own'), `Drop all ${count}`);
  enable($('drop-own'), canEdit());
});
onPress($('drop-own'), () => perform({ do: 'drop own', run: robot.state.run }));

$('filter').addEventListener('change', listAgain);
$('earlier').addEventListener('click', () => turnTo(page - 1));
$('later').addEventListener('click', () => turnTo(page + 1));
onSwitch(listAgain);
repeat(refresh);
