// The choices that are made before a game: its form fields, and its settings in words.
import { BOTS } from "../players/names.js";
import { me } from "../players/sign-in.js";
import { checkField, selectField, textField } from "../shell/forms.js";
import { html } from "../shell/screen.js";
import { capitalised, counted } from "../shell/words.js";

const CLOCKS = {
  relaxed: [
    "30 min, +30 s a turn",
    { case: "live", value: { bankSeconds: 1800, incrementSeconds: 30 } },
  ],
  usual: [
    "15 min, +15 s a turn",
    { case: "live", value: { bankSeconds: 900, incrementSeconds: 15 } },
  ],
  quick: ["5 min, +5 s a turn", { case: "live", value: { bankSeconds: 300, incrementSeconds: 5 } }],
  daily: ["1 day a turn", { case: "correspondence", value: { daysPerTurn: 1 } }],
  none: ["No clock (a private game)", { case: "untimed", value: {} }],
};

export const SEAT_COUNTS = [2, 3, 4].map((count) => [count, `${count} players`]);

export const BOT_CHOICES = Object.entries(BOTS).map(([level, { skill }]) => [
  Number(level),
  capitalised(skill),
]);

export const nameField = () =>
  textField("Your name", "name", {
    value: me()?.displayName ?? "",
    required: false,
    hint: "Any name you like",
  });

/** With `current` settings the fields start from those, and a clock that is left alone is read as unset. */
export function settingsFields(rulesets, { clock = "usual", publicOnly = false, current } = {}) {
  const clocks = Object.entries(CLOCKS).filter(([key]) => !(publicOnly && key === "none"));
  if (current) clocks.unshift(["current", [`As now: ${clockWords(current.timeControl?.kind)}`]]);
  const chosen = current?.ruleset || "standard";
  const about = (name) => (rulesets.find((each) => each.name === name) ?? rulesets[0]).description;
  const describe = ({ target, currentTarget }) => {
    if (target.name === "ruleset") currentTarget.nextElementSibling.textContent = about(target.value);
  };
  return html`
    <div class="pair" @change=${describe}>
      ${selectField(
        "Clock",
        "clock",
        clocks.map(([key, [words]]) => [key, words]),
        current ? "current" : clock,
      )}
      ${selectField(
        "Rules",
        "ruleset",
        rulesets.map(({ name }) => [name, capitalised(name)]),
        chosen,
      )}
    </div>
    <p class="quiet about-rules" aria-live="polite" dir="auto" .textContent=${about(chosen)}></p>
    ${checkField("Characters: each player gets a special ability", "characters", current?.characters)}
  `;
}

export const settingsFrom = (values) => ({
  ruleset: values.ruleset,
  characters: Boolean(values.characters),
  timeControl: CLOCKS[values.clock] && { kind: CLOCKS[values.clock][1] },
  rated: Boolean(values.rated),
  private: Boolean(values.private) || values.clock === "none",
});

function clockWords({ case: kind, value } = {}) {
  if (kind === "correspondence") return `${counted(value.daysPerTurn, "day")} a turn`;
  if (kind !== "live") return "no clock";
  const { bankSeconds, incrementSeconds } = value;
  const bank = bankSeconds % 60 ? `${bankSeconds} s` : `${bankSeconds / 60} min`;
  return incrementSeconds ? `${bank} +${incrementSeconds} s` : bank;
}

export function settingsWords(settings = {}) {
  const parts = [
    capitalised(settings.ruleset || "standard"),
    clockWords(settings.timeControl?.kind),
    settings.characters && "Characters",
    settings.rated && "rated",
    settings.private && "private",
  ];
  return parts.filter(Boolean).join(" · ");
}
