// Writes fleetrules.d.ts: the declarations of module.d.ts, a method of `Engine` for each operation of the OpenAPI
// schema, and the types of the requests and answers. `make types` runs it, with the schema as its standard input.

import { readFile, writeFile } from "node:fs/promises";
import { json } from "node:stream/consumers";

import { compile } from "json-schema-to-typescript";
import { format, resolveConfig } from "prettier";

const TARGET = "engine/fleetrules/web/public/fleetrules.d.ts";
const OPENING = "// The types of fleetrules.js. `make types` writes this file from the HTTP API's OpenAPI schema.";
// `Refusal` is the module's class. A booklet has the same name in Python as the request for it.
const RENAMED = { SeatRefusal: "RefusalBody", "Booklet-Output": "Booklet" };
const TOKEN = { type: "string", description: "The player's token." };

const { paths, components } = await json(process.stdin);

/** The schemas that get a declaration, by the name of their type. */
const definitions = {};

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, v]) => [key, change(v)]));
const nameIn = (reference) => reference.split("/").at(-1);
const contentOf = (part) => part?.content["application/json"].schema;

/** Declares a schema, by default the component of that name, and returns the name of its type. */
function declared(component, { title, ...schema } = components.schemas[component]) {
  const name = RENAMED[component] ?? component;
  if (!(name in definitions)) {
    definitions[name] = {}; // A schema may refer to itself.
    definitions[name] = prepared(schema);
  }
  return name;
}

/** A schema as the generator needs it. With its title, each field would get a type of its own. */
function prepared({ title, default: usual, $ref, ...schema }) {
  if (![undefined, "null", '""', "[]", "{}", "false"].includes(JSON.stringify(usual)))
    schema.description = `${schema.description ?? ""}\n@default ${JSON.stringify(usual)}`.trim();
  if ($ref) return { tsType: declared(nameIn($ref)), description: schema.description };
  // The schema of a layout is written out wherever it is used.
  if (title && schema.properties) return { tsType: declared(title, schema) };
  if (Array.isArray(schema.type))
    return { description: schema.description, anyOf: schema.type.map((type) => prepared({ type })) };
  if (schema.type === "object" && !schema.properties && typeof schema.additionalProperties !== "object")
    return { tsType: "object", description: schema.description };
  if (schema.properties) schema.properties = mapValues(schema.properties, prepared);
  if (schema.anyOf) schema.anyOf = schema.anyOf.map(prepared);
  for (const key of ["items", "additionalProperties"])
    if (typeof schema[key] === "object") schema[key] = prepared(schema[key]);
  return schema;
}

/** The type of an answer, as text. */
function typeOf({ $ref, anyOf, items, ...schema }) {
  if ($ref) return declared(nameIn($ref));
  if (anyOf) return anyOf.map(typeOf).join(" | ");
  if (items) return `(${typeOf(items)})[]`;
  return prepared(schema).tsType ?? schema.type;
}

/** The schema of the one object that holds an operation's path, token, query and body. */
function requestOf({ operationId, parameters = [], security, requestBody }) {
  const given = contentOf(requestBody);
  const reference = given?.$ref ?? given?.anyOf[0].$ref;
  const body = reference ? components.schemas[nameIn(reference)] : {};
  const fields = security ? [...parameters, { name: "token", schema: TOKEN, required: true }] : parameters;
  return {
    type: "object",
    description: `What \`${operationId}\` takes.`,
    properties: { ...Object.fromEntries(fields.map(({ name, schema }) => [name, schema])), ...body.properties },
    required: [...fields.filter(({ required }) => required).map(({ name }) => name), ...(body.required ?? [])],
  };
}

function methodOf(verb, path, operation) {
  const { operationId, summary, responses } = operation;
  const request = requestOf(operation);
  let type = "Record<string, never>";
  if (Object.keys(request.properties).length > 0) {
    type = `${operationId.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase())}Request`;
    definitions[type] = prepared(request);
  }
  const parameters = `request${request.required.length === 0 && verb === "get" ? "?" : ""}: ${type}, options?: CallOptions`;
  return `/** ${summary}. \`${verb.toUpperCase()} ${path}\` */
    ${operationId}(${parameters}): Promise<${typeOf(contentOf(responses[200]))}>;`;
}

const methods = Object.entries(paths).flatMap(([path, operations]) =>
  Object.entries(operations).map(([verb, operation]) => methodOf(verb, path, operation)),
);
const engine = `/** The engine's calls. Each is a route of the HTTP API, and resolves to its JSON or rejects with a \`Refusal\`. */
  export interface Engine {
    ${methods.join("\n")}
    /** Ends the engine's workers. Calls then reject with the error \`closed\`. */
    close(): void;
  }`;
declared("SeatRefusal");

const options = { additionalProperties: false, bannerComment: "", format: false, ignoreMinAndMaxItems: true };
const types = await Promise.all(
  Object.keys(definitions)
    .sort()
    .map((name) => compile(definitions[name], name, options)),
);
const text = [OPENING, await readFile(new URL("module.d.ts", import.meta.url), "utf8"), engine, ...types]
  .join("\n\n")
  // The descriptions come from Python's docstrings.
  .replace(/(?<=[a-z,] )(None|True|False)\b/g, (word) => (word === "None" ? "null" : word.toLowerCase()))
  .replace(/ `str\(\)` [^.\n]*\./g, "")
  .replace(/\/\*\*\n\s*\* (.*)\n\s*\*\//g, "/** $1 */"); // A comment of one line needs no more than that.
await writeFile(TARGET, await format(text, { ...(await resolveConfig(TARGET)), filepath: TARGET }));
