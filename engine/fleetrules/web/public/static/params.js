// A field for each param of a ruleset, which edits the param's line in the text.

import { fill, h, prose, quiet } from "./dom.js";
import { paramsOf, setParam } from "./statements.js";

function field(editor, name, schema) {
  const { title, type, minimum, maximum } = schema;
  const [isTruth, hasRange] = [type === "boolean", minimum !== undefined];
  const range = hasRange ? `from ${minimum} to ${maximum}` : "";
  const input = h("input", {
    name,
    type: isTruth ? "checkbox" : "number",
    ...(hasRange && { min: minimum, max: maximum }),
  });
  const mistake = h("span.remark", { role: "status" });
  // The value that was last put in the field. What is being typed there stays until another comes.
  let shown;

  function setMistake(message) {
    fill(mistake, message);
    input.ariaInvalid = Boolean(message);
  }

  input.onchange = () => {
    const value = isTruth ? String(input.checked) : input.value;
    const suits = isTruth || (input.validity.valid && /^-?\d+$/.test(value));
    setMistake(!suits && `Give a whole number${range && ` ${range}`}.`);
    // The focus may be on its way to another control, and the edit must leave it there.
    if (suits) setTimeout(() => editor.change(setParam(editor.text, name, value, schema)));
  };

  function show(value) {
    if (value === shown) return;
    shown = value;
    if (isTruth) input.checked = value === "true";
    else input.value = value;
    setMistake("");
  }

  const details = [title !== name && h("code", {}, name), title !== name && range && ", ", range];
  const words = h("span", {}, h("strong", {}, title), " ", h("span.quiet", {}, details), " ", mistake);
  return { element: h("li", {}, h("label", {}, words, input)), show };
}

/** Returns what to call with the params' JSON Schemas by name, whenever those or the text change. */
export function paramFields(editor, place) {
  let [fields, declared] = [new Map()];

  return (schemas) => {
    if (!schemas) return;
    const all = Object.entries(schemas);
    // The fields are made anew only if more than their values has changed, so that one keeps the focus.
    const declaring = JSON.stringify(all.map(([name, schema]) => [name, { ...schema, default: null }]).sort());
    if (declaring !== declared) {
      [fields, declared] = [new Map(all.map(([name, schema]) => [name, field(editor, name, schema)])), declaring];
      const elements = [...fields.values()].map(({ element }) => element);
      const none = quiet(
        prose("These rules have none. A `param` line in the text, or in a house rule, gets a field here."),
      );
      fill(place, elements.length ? h("ul.fields", {}, elements) : none);
    }
    const written = new Map(paramsOf(editor.text).map(({ name, value }) => [name, value]));
    for (const [name, schema] of all) fields.get(name).show(written.get(name) ?? String(schema.default));
  };
}
