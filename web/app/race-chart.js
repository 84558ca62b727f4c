// The dialog in which the broad phases race.
import { byId, element, formatCount, setText } from './dom.js';
import { timeBroadPhase } from './race.js';
import { broadPhases, isPractical } from './settings.js';

const dialog = /** @type {HTMLDialogElement} */ (byId('race-dialog'));

/** A bar is full at this many times the fastest, so that brute force does not flatten the others. */
const WIDEST_RATIO = 12;

export const isRacing = () => dialog.open;

const nextPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** @param {Map<HTMLElement, number>} times by lane */
function drawBars(times) {
  const fastest = Math.min(...times.values());
  const full = Math.min(Math.max(...times.values()), WIDEST_RATIO * fastest || Infinity);
  for (const [lane, time] of times) {
    lane.style.setProperty('--share', String(Math.min(1, time / full) || 0));
    lane.classList.toggle('fastest', time === fastest);
    lane.classList.toggle('cut', time > full);
  }
}

/** @param {import('../scenes/cast.js').Cast} cast @param {(broadPhase: string) => void} choose */
export async function showRace(cast, choose) {
  const lanes = Object.entries(broadPhases(cast.dim)).map(([name, label]) => {
    const disabled = !isPractical(name, cast.count);
    const time = element('span', { className: 'time' }, disabled ? 'too slow' : '…');
    const onclick = () => {
      choose(name);
      dialog.close();
    };
    const bar = element('span', { className: 'bar' });
    const lane = element(
      'button',
      { type: 'button', className: 'lane', disabled, onclick },
      element('span', {}, label),
      bar,
      time,
    );
    return { name, lane, time };
  });
  byId('race-chart').replaceChildren(...lanes.map(({ lane }) => lane));
  setText('race-status', 'Racing…');
  dialog.showModal();

  const times = new Map();
  const pairCounts = new Set();
  try {
    for (const { name, lane, time } of lanes.filter(({ lane }) => !lane.disabled)) {
      await nextPaint();
      if (!dialog.open || !lane.isConnected) return;
      const { milliseconds, pairs } = timeBroadPhase(cast, name);
      time.textContent = `${milliseconds.toFixed(milliseconds < 1 ? 3 : 2)} ms`;
      pairCounts.add(pairs);
      drawBars(times.set(lane, milliseconds));
    }
    const found = [...pairCounts].map(formatCount).join(' or ');
    setText('race-status', `Pairs found by each: ${found}, among ${formatCount(cast.world.stats.bodies)} bodies.`);
  } catch (error) {
    setText('race-status', `The race stopped. ${error}`);
  }
}
