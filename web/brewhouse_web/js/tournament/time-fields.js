// Form fields for a length of time, and for a moment in the reader's zone.
import { html } from "../shell/screen.js";
import { largestUnit, UNITS } from "./describe.js";

export function durationField(label, name, seconds = 0) {
  const [, size] = largestUnit(seconds);
  const option = ([unit, each]) => html`<option value=${each} ?selected=${each === size}>${unit}s</option>`;
  return html`
    <div class="pair">
      <label class="field">${label}<input type="number" name=${name} value=${seconds / size} min="0" max="9999" required /></label>
      <div class="field"><select name="${name}Unit" aria-label="Unit: ${label}">${UNITS.map(option)}</select></div>
    </div>
  `;
}

export const secondsFrom = (values, name) => values[name] * values[`${name}Unit`];

export function startField(timeMs) {
  const date = new Date(Number(timeMs));
  const value = timeMs ? new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16) : "";
  return html`
    <label class="field">
      Start time (${Intl.DateTimeFormat().resolvedOptions().timeZone}), or none to start by hand
      <input type="datetime-local" name="start" value=${value} max="2099-12-31T00:00" />
    </label>
  `;
}

export const startFrom = ({ start }) => BigInt(start ? new Date(start).getTime() : 0);
