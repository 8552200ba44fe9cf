// The map from above, beside the live view, once the robot has a scan.

import { $ } from './dom.js';
import { onChange, repeat, request, robot } from './link.js';
import { readImage, restAfter } from './picture.js';

const canvas = $('map').querySelector('canvas');

onChange(() => {
  const map = robot.state?.map ?? 'none';
  $('map').hidden = map === 'none';
  document.body.classList.toggle('mapped', map !== 'none');
  const current = robot.link === 'up' && (map === 'live' || robot.state.log === 'paused');
  $('map').classList.toggle('stale', !current);
});

repeat(async () => {
  if (robot.link !== 'up' || robot.state.map !== 'live' || !$('map').offsetParent) return false;
  const reply = await request('map', readImage);
  if (!reply) return true;
  canvas.getContext('2d').drawImage(reply.image, 0, 0, canvas.width, canvas.height);
  reply.image.close();
  await restAfter(reply);
  return true;
});
