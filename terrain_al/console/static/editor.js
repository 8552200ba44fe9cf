// One label, to change or delete. It takes the panels' place, so the status lines stay in sight.

import { answerButtons, enable, onPress, perform, settle } from './controls.js';
import { $, setText } from './dom.js';
import { canEdit, changed, onChange, robot } from './link.js';
import { say } from './message.js';
import { onBack, onSwitch } from './panels.js';
import { loadPicture, windowView } from './picture.js';

const draw = windowView($('editor-stage'));
const enableAnswers = answerButtons($('editor-answers'), (answer) =>
  edit({ do: 'answer', answer }),
);
let editing = null; // { run, id, was }

export const nameOf = ({ number, by }) => (by ? `The robot's label (by ${by})` : `Label ${number}`);

export async function openEditor(run, label) {
  const { id, answer } = label;
  try {
    const picture = await loadPicture(run, id);
    if (editing) return; // A slow picture must not replace the one being judged.
    draw(picture);
    setText($('editor-title'), `${nameOf(label)} is ${answer}${picture.from}`);
  } catch (error) {
    say(`cannot show that label: ${error.message}`, { alarm: true });
    return;
  }
  editing = { run, id, was: answer };
  $('editor').show();
  settle($('editor'));
  changed();
}

export function closeEditor() {
  if (!editing) return;
  editing = null;
  $('editor').close();
  settle($('work')); // Other buttons lie beneath.
  changed();
}

async function edit(command) {
  await perform({ ...command, ...editing });
  closeEditor();
}

onChange(() => {
  if (editing && editing.run !== robot.state.run) {
    say('terrain_al has restarted: open that label again');
    closeEditor();
  }
  $('editor-frozen').hidden = !robot.state?.frozen;
  enableAnswers(canEdit());
  enable($('delete'), canEdit());
});
onPress($('delete'), () => edit({ do: 'delete' }));
$('close').addEventListener('click', closeEditor);
onSwitch(closeEditor);
onBack(() => editing, closeEditor);
