// The status lines, freeze and the keys.

import { ANSWERS, KINDS, LISTED } from './classes.js';
import { enable, isReady, keysOf, onPress, perform, signed } from './controls.js';
import { $, sentence, setText } from './dom.js';
import { changed, onChange, pollState, repeat, robot } from './link.js';
import { isCorrecting } from './live.js';
import './check.js';
import './map.js';
import './player.js';
import './question.js';
import './setup.js';
import './gallery.js';
import './undo.js';

const LINKS = {
  connecting: 'Connecting',
  up: 'Link up',
  down: 'Link lost',
  refused: 'Wrong token',
};
const CAMERAS = {
  none: 'No camera',
  stale: 'Camera stopped',
  live: 'Camera live',
  paused: 'Log paused',
};

for (const word of ANSWERS) {
  const item = signed('count', word);
  item.lastElementChild.id = `count-${word}`;
  item.append(` ${word}`);
  $('counts').append(item);
}

document.body.classList.toggle('kinds', KINDS.length > 0);

// The one thing that the operator most needs to know, and its tone.
function advice({ link, state, heard }) {
  if (link === 'refused') return ['alarm', 'The token has changed. Open the address in the log.'];
  if (link === 'down') {
    const age = heard ? ` for ${Math.round((Date.now() - heard) / 1000)}\u00a0s` : '';
    return ['alarm', `This page is stale: no reply${age}. Reconnecting…`];
  }
  if (link === 'connecting') return ['plain', 'Connecting…'];
  if (state.error) return ['alarm', sentence(state.error)];
  if (state.loading) return ['plain', 'Reading the labels. The mask comes in a few seconds.'];
  if (state.fault) return ['alarm', sentence(state.fault)];
  if (state.camera === 'stale' && state.log !== 'paused')
    return ['alarm', 'The camera has stopped, so there is no mask.'];
  if (state.outdated)
    return ['news', 'The upgrade changed the frozen model. Check it, unfreeze and freeze again.'];
  if (state.frozen && state.new_terrain) return ['news', 'New terrain. Unfreeze to teach it.'];
  if (state.frozen) return ['good', 'Frozen for driving: no questions, no labels taken.'];
  if (state.new_terrain) return ['news', 'New terrain: it needs some more answers.'];
  if (!state.ready)
    return ['plain', 'No mask until it knows both ground and obstacle. Sky is obstacle.'];
  if (state.checking) return ['plain', `Checking the mask: ${state.checking} more to answer.`];
  if (state.enough) return ['good', 'It has enough. Look at the live view, then freeze.'];
  if (state.score.length) return ['plain', state.score.at(-1)];
  return ['plain', 'Learning: more answers will help.'];
}

onChange(() => {
  const { link, state, sending } = robot;
  const up = link === 'up';
  const [tone, text] = advice(robot);
  $('advice').className = tone;
  setText($('advice'), text);
  setText($('link'), LINKS[link]);
  $('link').classList.toggle('good', up);
  const camera = up && (state.log === 'paused' ? 'paused' : state.camera);
  setText($('camera'), CAMERAS[camera] ?? 'Camera unknown');
  $('camera').classList.toggle('good', camera === 'live' || camera === 'paused');
  enable($('freeze'), up && !sending);
  if (!state) return;
  if (state.kinds !== LISTED) return location.reload(); // It has restarted with other answers.
  for (const [name, count] of Object.entries(state.counts)) setText($(`count-${name}`), `${count}`);
  setText($('freeze'), state.frozen ? 'Unfreeze' : 'Freeze');
  $('freeze').classList.toggle('on', state.frozen);
});

onPress($('freeze'), () =>
  perform({ do: 'freeze', run: robot.state.run, frozen: !robot.state.frozen }),
);

// A key presses the button that it stands for, so both follow the same rules.
function buttonFor(key) {
  const editing = $('editor').open;
  const answer = ANSWERS.find((word) => keysOf(word).includes(key));
  if (answer) {
    const group = (editing && 'editor') || (isCorrecting() && 'live') || 'question';
    return $(`${group}-answers`).querySelector(`[value=${answer}]`);
  }
  if (key === 'v') return $('views').querySelector('[aria-pressed=false]');
  const own = editing ? { delete: 'delete', escape: 'close' } : { n: 'next', escape: 'resume' };
  return $({ z: 'undo', y: 'redo', ...own }[key]);
}

addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === $('distance')) return;
  if (event.repeat && event.key === 'Enter') event.preventDefault();
  const button = buttonFor(event.key.toLowerCase());
  if (!button?.offsetParent || getComputedStyle(button).visibility === 'hidden') return;
  event.preventDefault(); // Or G, O and U would also work the gallery's filter.
  if (!event.repeat && isReady(button, event.timeStamp)) button.click();
});

// A page that was out of sight knows nothing current.
document.addEventListener('visibilitychange', () => {
  if (robot.link === 'up') robot.link = 'connecting';
  changed();
});

addEventListener('resize', changed);

changed();
repeat(pollState);
