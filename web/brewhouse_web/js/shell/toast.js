// A passing message, such as a refusal.
import { Code } from "../../vendor/brewhouse.js";
import { html, redraw } from "./screen.js";

const SHOWN_MS = 7000;

let current = null;
let timer;

export function toast(content, kind = "news") {
  current = { content, kind };
  clearTimeout(timer);
  timer = setTimeout(clearToast, SHOWN_MS);
  redraw();
}

export function clearToast() {
  current = null;
  redraw();
}

export function toastError(error) {
  if (error.code !== Code.Canceled) toast(error.message, "refusal");
}

export const toastView = () => html`
  <div class="toasts" role="alert">
    ${current && html`<div class="toast ${current.kind}" @click=${clearToast}>${current.content}</div>`}
  </div>
`;
