// Buttons and forms that call the server.
import { html, nothing, redraw } from "./screen.js";
import { closeSheet, openSheet } from "./sheet.js";
import { toast, toastError } from "./toast.js";

/** An event handler that runs one `task` at a time, and shows a refusal in words. */
export const doing = (task) => async (event) => {
  event.preventDefault();
  const control = event.currentTarget;
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await task(control);
  } catch (error) {
    toastError(error);
  } finally {
    control.removeAttribute("aria-busy");
    redraw();
  }
};

/** The same for a form, whose task gets the fields by name. */
export const submitting = (task) => doing((form) => task(Object.fromEntries(new FormData(form))));

/** Opens a form in the sheet, which closes once `task` has worked. */
export function ask(title, fields, verb, task) {
  const submit = submitting(async (values) => {
    const next = await task(values);
    closeSheet();
    if (typeof next === "function") next();
  });
  openSheet(
    title,
    () => html`
      <form class="stack" @submit=${submit}>
        ${fields()}<button class="primary">${verb}</button>
      </form>
    `,
  );
}

export const textField = (label, name, { value = "", required = true, hint = "" } = {}) => html`
  <label class="field">
    ${label}
    <input
      name=${name}
      value=${value}
      placeholder=${hint || nothing}
      ?required=${required}
      autocomplete="off"
      dir="auto"
    />
  </label>
`;

export const numberField = (label, name, value, min, max) => html`
  <label class="field">
    ${label}
    <input type="number" name=${name} value=${value} min=${min} max=${max} required />
  </label>
`;

/** `options` are pairs of a value and its words. */
export const selectField = (label, name, options, chosen) => html`
  <label class="field">
    ${label}
    <select name=${name}>
      ${options.map(([value, words]) => html`<option value=${value} ?selected=${value === chosen}>${words}</option>`)}
    </select>
  </label>
`;

export const checkField = (label, name, checked = false) => html`
  <label class="check"><input type="checkbox" name=${name} ?checked=${checked} />${label}</label>
`;

export const copyField = (label, text) => html`
  <div class="joined">
    <label class="field">${label}<input readonly .value=${text} /></label>
    <button type="button" @click=${doing(copyNeighbour)}>Copy</button>
  </div>
`;

async function copyNeighbour(button) {
  const input = button.parentElement.querySelector("input");
  input.select();
  // Over plain HTTP there is no clipboard object.
  if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
  else if (!document.execCommand("copy")) throw new Error("This browser would not copy it. Copy it by hand.");
  toast("Copied.");
}

export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
