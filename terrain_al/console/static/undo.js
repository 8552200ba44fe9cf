// Undo and redo, of this operator's own changes. Each shows what it did.

import { enable, onPress, perform, settle, whenSent } from './controls.js';
import { $ } from './dom.js';
import { closeEditor, openEditor } from './editor.js';
import { onChange, robot } from './link.js';
import { holds, release, showOnFrame } from './live.js';
import { showPanel } from './panels.js';
import { bringBack, dismiss } from './question.js';

let waiting = false;

function show(outcome) {
  const { id, label, boxes, state } = outcome;
  if (!id) return;
  closeEditor();
  if (state.questions.includes(id)) {
    release();
    showPanel('question');
    bringBack(id);
  } else if (!dismiss(id)) {
    if (label && boxes.length === 1 && !holds(id)) openEditor(state.run, { id, ...label });
    else showOnFrame(outcome);
  }
}

// A slip is often noticed while it is still being sent. If it then fails, there is none to undo.
async function press(verb) {
  if (waiting) return;
  settle($('history'));
  waiting = true;
  const sent = await whenSent();
  waiting = false;
  if (sent) perform({ do: verb, run: robot.state.run }, show);
}

for (const verb of ['undo', 'redo']) onPress($(verb), () => press(verb));

onChange(() => {
  const { link, state, sending } = robot;
  const able = link === 'up' && !state.frozen;
  enable($('undo'), able && (state.can_undo || sending));
  enable($('redo'), able && state.can_redo && !sending);
});
