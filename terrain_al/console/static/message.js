// The line that says what came of a press.

import { $, sentence } from './dom.js';
import { onChange, robot } from './link.js';

const MESSAGE_MS = 5000;
const ALARM_MS = 10000;

let timer;
let raisedIn = null; // The circumstances of the alarm on the screen, if there is one.

// The reasons for which a command can fail, other than what it said.
function circumstances({ link, state }) {
  return JSON.stringify([link, state?.run, state?.error, state?.frozen, state?.ready]);
}

const inTrouble = () => robot.link !== 'up' || Boolean(robot.state.error);

// An alarm lasts as long as the link or the robot is in trouble, and otherwise for a while.
export function say(text, { alarm = false } = {}) {
  clearTimeout(timer);
  $('message').textContent = sentence(text);
  $('message').classList.toggle('alarm', alarm);
  raisedIn = alarm ? circumstances(robot) : null;
  if (alarm) timer = setTimeout(() => inTrouble() || say(''), ALARM_MS);
  else if (text) timer = setTimeout(() => say(''), MESSAGE_MS);
}

onChange(() => {
  if (!raisedIn || raisedIn === circumstances(robot)) return;
  if (inTrouble()) raisedIn = circumstances(robot);
  else say($('message').textContent); // Its cause has gone, but it may not have been read yet.
});

$('message').addEventListener('click', () => say(''));
