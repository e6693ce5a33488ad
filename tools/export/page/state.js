// The registers, the variables and the output.
/** @import { Texts } from "./types.js" */
/** @import { Scene } from "./stack.js" */
import { byId, hexValue, make } from "./dom.js";

/** Of longer output, only this many characters at its end are shown. */
const OUTPUT_SHOWN = 20000;

/** @param {Scene} scene */
export function showRegisters({ run, moment, findings }) {
  const changed = (moment.words.changed ?? "").split(" ");
  const entries = run.program.registers.map((name) => {
    const value = hexValue(moment.registers[name] ?? "", {
      changed: changed.includes(name),
      blamed: findings.some(({ register }) => register === name),
    });
    const role = moment.handover[name];
    return make(
      "div",
      "",
      make("dt", "", name),
      make("dd", "", value, role ? make("small", "", role) : ""),
    );
  });
  const flags = make(
    "div",
    "flags",
    make("dt", "", "flags"),
    make("dd", "", moment.registers.flags ?? ""),
  );
  const pane = byId("registers");
  pane.style.setProperty("--register-width", run.program.wordSize > 4 ? "27ch" : "13.5ch");
  pane.replaceChildren(...entries, flags);
}

/**
 * @param {string} heading
 * @param {Texts} texts
 */
function variableGroup(heading, texts) {
  const lines = Object.values(texts).map((text) => make("p", "", text ?? ""));
  return lines.length === 0 ? [] : [make("h3", "", heading), ...lines];
}

/** @param {Scene} scene */
export function showVariables({ moment }) {
  byId("variables").replaceChildren(
    ...variableGroup(`in ${moment.words.function}`, moment.locals),
    ...variableGroup("globals and .data", moment.globals),
    ...variableGroup("x87 and SSE registers", moment.floats),
  );
}

/** @param {Scene} scene */
export function showOutput({ run, view }) {
  const { output } = run.summary;
  const pane = byId("output");
  byId("output-pane").hidden = output.length === 0;
  let at = output.findLastIndex(([step]) => step <= run.steps[view.index]);
  if (pane.dataset.last === String(at)) return;
  pane.dataset.last = String(at);

  const pieces = [];
  let room = OUTPUT_SHOWN;
  for (; at >= 0 && room > 0; at--) {
    const [, channel, text] = output[at];
    pieces.push(make("span", channel, text.slice(-room)));
    room -= text.length;
  }
  if (at >= 0 || room < 0) pieces.push(make("i", "", "(Earlier output is at earlier steps.)\n"));
  pane.replaceChildren(...pieces.reverse());
  pane.scrollTop = pane.scrollHeight;
}
