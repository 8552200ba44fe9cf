// The check: its button, and what it found.

import { enable, onPress, perform } from './controls.js';
import { $, setText } from './dom.js';
import { canEdit, onChange, robot } from './link.js';

const lines = [0, 1].map(() => $('score').appendChild(document.createElement('li')));

onChange(() => {
  const { state } = robot;
  if (!state) return;
  $('check').hidden = !state.ready || state.frozen || state.checking > 0;
  enable($('check'), canEdit());
  $('score').hidden = !state.score.length || state.checking > 0;
  lines.forEach((line, at) => setText(line, state.score[at] ?? ''));
});

onPress($('check'), () => perform({ do: 'check', run: robot.state.run }));
