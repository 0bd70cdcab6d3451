// The one dialog: a card's explanation, a form or a question.
import { icon } from "./art.js";
import { drawNow, html, redraw } from "./screen.js";
import { clearToast, toastView } from "./toast.js";

let sheet = null;

const dialog = () => document.querySelector("dialog");

export const sheetIsOpen = () => sheet !== null;

/** `view` is called at each drawing, so the sheet keeps up with the page behind it. */
export function openSheet(title, view) {
  // Drawing it empty first keeps one form's typing out of the next.
  sheet = null;
  clearToast();
  drawNow();
  sheet = { title, view };
  drawNow();
  if (!dialog().open) dialog().showModal();
}

export function closeSheet() {
  sheet = null;
  dialog()?.close();
  redraw();
}

export const sheetView = () => html`
  <dialog
    aria-labelledby="sheet-title"
    @close=${() => dialog().open || closeSheet()}
    @click=${(event) => event.target === dialog() && closeSheet()}
  >
    ${
      sheet &&
      html`
        <div class="sheet">
          <header>
            <h2 id="sheet-title">${sheet.title}</h2>
            <button class="round" aria-label="Close" @click=${closeSheet}>${icon("close")}</button>
          </header>
          ${sheet.view()} ${toastView()}
        </div>
      `
    }
  </dialog>
`;
