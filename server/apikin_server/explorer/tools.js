// A definition as the tool that MCP, OpenAI or Anthropic takes. It must equal what `as_tool` gives
// in client/apikin/tools.py, which has the reason for each rule.

import { COMBINATIONS, entriesOf, gathered, isObject, listed, parseSchema } from "./schema.js";

export const VENDORS = { mcp: "MCP", openai: "OpenAI", anthropic: "Anthropic" };

const MAX_DESCRIPTION_CHARS = 1024;
const MAX_KEY_CHARS = 64;
const REFUSED_AT_THE_TOP = [...COMBINATIONS, "not", "enum", "const", "$ref"];
const NOT_IN_A_KEY = /[^a-zA-Z0-9_.-]+/g;
const HOLD_A_SCHEMA = [...COMBINATIONS, "items", "prefixItems", "additionalProperties", "not"];
const HOLD_NAMED_SCHEMAS = ["properties", "patternProperties", "$defs", "definitions"];

export function asTool(item, vendor) {
  const { tool_name: name, input_schema, output_schema } = item.definition;
  const tool = { name, description: descriptionOf(item) };
  const schema = parseSchema(input_schema);
  if (vendor === "mcp") {
    const output = parseSchema(output_schema);
    tool.inputSchema = schema.type === "object" ? schema : oneObject(schema);
    return output.type === "object" ? { ...tool, outputSchema: output } : tool;
  }
  const parameters = oneObject(schema);
  if (vendor === "anthropic") return { ...tool, input_schema: withLegalKeys(parameters) };
  giveArraysItems(parameters);
  const description = [...tool.description].slice(0, MAX_DESCRIPTION_CHARS).join("");
  return { type: "function", function: { name, description, parameters } };
}

export function descriptionOf({ name, summary, description }) {
  if (!description) return summary || name;
  if (description.includes(summary.replace(/…+$/, ""))) return description;
  return `${summary.replace(/\.+$/, "")}. ${description}`;
}

function oneObject(schema) {
  const { properties, required } = gathered(schema, schema);
  const kept = Object.entries(schema).filter(([key]) => !REFUSED_AT_THE_TOP.includes(key));
  const plain = Object.fromEntries(kept);
  Object.assign(plain, { type: "object", properties: Object.fromEntries(properties) });
  if (required.size || "required" in plain) plain.required = [...required];
  return plain;
}

function withLegalKeys(schema) {
  const names = Object.keys(schema.properties);
  const [taken, keys] = [new Set(names), new Map()];
  for (const name of names) {
    if (name && name.length <= MAX_KEY_CHARS && name.search(NOT_IN_A_KEY) < 0) continue;
    const legal = name.replace(NOT_IN_A_KEY, "_").replace(/^_+|_+$/g, "");
    const stem = legal.slice(0, MAX_KEY_CHARS - 6) || "input";
    let key = stem;
    for (let number = 2; taken.has(key); number++) key = `${stem}_${number}`;
    taken.add(key);
    keys.set(name, key);
  }
  const renamed = (name) => keys.get(name) ?? name;
  const properties = names.map((name) => [renamed(name), schema.properties[name]]);
  schema.properties = Object.fromEntries(properties);
  schema.required &&= schema.required.map(renamed);
  return schema;
}

function giveArraysItems(node) {
  listed(node).forEach(giveArraysItems);
  if (!isObject(node)) return;
  if ([node.type].flat().includes("array") && !("items" in node)) node.items = {};
  for (const key of HOLD_A_SCHEMA) giveArraysItems(node[key]);
  for (const key of HOLD_NAMED_SCHEMAS) {
    for (const [, each] of entriesOf(node[key])) giveArraysItems(each);
  }
}
