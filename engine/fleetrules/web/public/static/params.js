// A field for each param of a ruleset, which edits the param's line in the text.

import { fill, h, prose, quiet } from "./dom.js";
import { paramInput, showValue } from "./fields.js";
import { paramsOf, setParam } from "./statements.js";

/**
 * @import { ParamSchema } from "../fleetrules.js"
 * @import { Editor } from "./editor.js"
 */

/**
 * @param {Editor} editor
 * @param {string} name
 * @param {ParamSchema} schema
 */
function field(editor, name, schema) {
  const { title, minimum, maximum } = schema;
  const isTruth = schema.type === "boolean";
  const range = minimum === undefined ? "" : `from ${minimum} to ${maximum}`;
  const input = paramInput(schema);
  input.name = name;
  const mistake = h("span.remark", { role: "status" });
  // The value that was last put in the field. What is being typed there stays until another comes.
  let shown = "";

  /** @param {string} message */
  function setMistake(message) {
    fill(mistake, message);
    input.ariaInvalid = String(message !== "");
  }

  input.onchange = () => {
    const value = isTruth ? String(input.checked) : input.value;
    const suits = isTruth || (input.validity.valid && /^-?\d+$/.test(value));
    setMistake(suits ? "" : `Give a whole number${range && ` ${range}`}.`);
    // The focus may be on its way to another control, and the edit must leave it there.
    if (suits) setTimeout(() => editor.change(setParam(editor.text, name, value, schema)));
  };

  /** @param {string} value */
  function show(value) {
    if (value === shown) return;
    shown = value;
    showValue(input, value);
    setMistake("");
  }

  const details = [title !== name && h("code", {}, name), title !== name && range && ", ", range];
  const words = h("span", {}, h("strong", {}, title), " ", h("span.quiet", {}, details), " ", mistake);
  return { element: h("li", {}, h("label", {}, words, input)), show };
}

/**
 * Returns what to call with the params' JSON Schemas by name, whenever those or the text change.
 * @type {(editor: Editor, place: HTMLElement) => (schemas: Record<string, ParamSchema>) => void}
 */
export function paramFields(editor, place) {
  /** @type {Map<string, ReturnType<typeof field>>} */
  let fields = new Map();
  let declared = "";

  return (schemas) => {
    const all = Object.entries(schemas);
    // The fields are made anew only if more than their values has changed, so that one keeps the focus.
    const declaring = JSON.stringify(all.map(([name, schema]) => [name, { ...schema, default: null }]).sort());
    if (declaring !== declared) {
      declared = declaring;
      fields = new Map(all.map(([name, schema]) => [name, field(editor, name, schema)]));
      const elements = [...fields.values()].map(({ element }) => element);
      const none = quiet(
        prose("These rules have none. A `param` line in the text, or in a house rule, gets a field here."),
      );
      fill(place, elements.length ? h("ul.fields", {}, elements) : none);
    }
    const written = new Map(paramsOf(editor.text).map(({ name, value }) => [name, value]));
    for (const [name, { show }] of fields) show(written.get(name) ?? String(schemas[name].default));
  };
}
