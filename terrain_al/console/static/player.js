// Pause and step, while the frames come from a log.

import { $, setText } from './dom.js';
import { onChange, post, robot } from './link.js';
import { release } from './live.js';
import { say } from './message.js';

function ask(verb) {
  if (verb !== 'pause') release();
  post('player', { do: verb, run: robot.state.run }).catch((error) =>
    say(error.message, { alarm: true }),
  );
}

onChange(() => {
  $('player').hidden = !robot.state?.log;
  setText($('pause'), robot.state?.log === 'paused' ? 'Play' : 'Pause');
});

$('pause').addEventListener('click', () => ask(robot.state.log === 'paused' ? 'play' : 'pause'));
$('step').addEventListener('click', () => ask('step'));
