// Setting a camera up on the live view: the robot's outline, and the mount from two distances.

import { enable, onPress, perform } from './controls.js';
import { $, setText } from './dom.js';
import { canEdit, changed, onChange, robot } from './link.js';
import { marked, release } from './live.js';
import { say } from './message.js';
import { thinned } from './stroke.js';

const HINTS = {
  body: "Draw around each part of the robot's body, and save.",
  near: 'Put a box close ahead. Tap its foot, and type its distance from below the lens.',
  far: 'Move the box twice as far or more. Tap its foot, and type that distance.',
};

const mode = () => $('mode').value;
let first = null; // The nearer foot: x, y and metres.

function begin() {
  first = null;
  $('distance').value = '';
  release();
  changed();
}

function save() {
  const { run, frame, points } = marked();
  if (mode() === 'body') return perform({ do: 'body', run, frame, points: thinned(points) }, begin);
  const metres = Number($('distance').value.replace(',', '.').replace(/m\s*$/, ''));
  if (!(metres > 0 && metres <= 100))
    return say('type the distance in metres, such as 1.5', { alarm: true });
  const [earlier, foot] = [first, [...points.at(-1), metres]];
  if (earlier) return perform({ do: 'mount', run, frame, feet: [earlier, foot] }, begin);
  begin();
  first = foot;
  changed();
}

onChange(() => {
  const setting = mode() !== 'correct';
  $('setup').hidden = !setting;
  $('legend').hidden = $('live-answers').hidden = setting;
  $('distance').hidden = mode() !== 'mount';
  const hint = HINTS[mode()] ?? (first ? HINTS.far : HINTS.near);
  setText($('setup-hint'), robot.state?.frozen ? 'Unfreeze to set it up.' : hint);
  enable($('save'), canEdit() && Boolean(marked()));
  enable($('forget'), canEdit());
});

onPress($('save'), save);
onPress($('forget'), () =>
  perform({ do: 'forget', run: robot.state.run, camera: $('source').value, what: mode() }, begin),
);
$('distance').addEventListener('keydown', (event) => event.key === 'Enter' && $('save').click());
$('done').addEventListener('click', () => {
  $('mode').value = 'correct';
  begin();
});
for (const id of ['mode', 'source']) $(id).addEventListener('change', begin);
