// Values for a call's inputs, with placeholders, and how they are written in a URL, JSON or XML.
// An object is a Map, which keeps the order of its fields.

import { gathered, listed, resolved } from "./schema.js";

const MAX_DEPTH = 8;
const MAX_VALUES = 2000; // required fields that refer to each other multiply at each level
const DELIMITERS = { csv: ",", ssv: " ", tsv: "\t", pipes: "|" };
const UNQUOTED = ["integer", "number", "boolean"];

/** What the reader must replace. It prints as `<name>`. */
export class Placeholder {
  constructor(name, { types = [], format } = {}) {
    this.name = name.replace(/[^\w.-]+/g, "_").replace(/^_+|_+$/g, "") || "value";
    this.isQuoted = !UNQUOTED.includes(types.find((type) => type !== "null"));
    this.isFile = format === "binary";
  }

  toString() {
    return `<${this.name}>`;
  }
}

/** A value for each required input, or for every input. Inside one, only for what is required. */
export function inputValues(root, withOptional) {
  let room = MAX_VALUES;

  function valueOf(name, schema, depth) {
    const node = resolved(root, schema);
    const only = listed(node.enum).length === 1 ? node.enum[0] : undefined;
    const fixed = node.const ?? only ?? node.default;
    if (["string", "number", "boolean"].includes(typeof fixed) && fixed !== "") return fixed;
    if (depth > MAX_DEPTH || room-- < 0) return new Placeholder(name);
    if (node.choices.length && !node.properties.size) {
      const choice = node.choices.find((each) => each?.type !== "null");
      return valueOf(name, choice, depth + 1);
    }
    if (node.types.includes("array")) return [valueOf(name, node.items, depth + 1)];
    if (!node.types.includes("object")) return new Placeholder(name, node);
    return fields(node, withOptional && !depth && !node.required.size, depth + 1);
  }

  function fields({ properties, required }, all, depth) {
    const chosen = [...properties].filter(([name]) => all || required.has(name));
    return new Map(chosen.map(([name, schema]) => [name, valueOf(name, schema, depth)]));
  }

  return fields(gathered(root, root), withOptional, 0);
}

/** `indent` is that of the value's first line. With null, all is on one line. */
export function toJson(value, indent = "") {
  if (value instanceof Placeholder) return value.isQuoted ? `"${value}"` : `${value}`;
  if (Array.isArray(value)) return `[${value.map((each) => toJson(each, indent)).join(", ")}]`;
  if (!(value instanceof Map)) return JSON.stringify(value);
  const inner = indent === null ? null : `${indent}  `;
  const lines = [...value].map(([key, each]) => `${JSON.stringify(key)}: ${toJson(each, inner)}`);
  if (inner === null || !lines.length) return `{${lines.join(", ")}}`;
  return `{\n${inner}${lines.join(`,\n${inner}`)}\n${indent}}`;
}

export function toText(value) {
  if (Array.isArray(value)) return value.map(toText).join(",");
  return value instanceof Map ? toJson(value, null) : String(value);
}

/** Percent-encodes all but the placeholders. */
export const encoded = (text) =>
  encodeURIComponent(text.toWellFormed()).replace(/%3C([\w.-]+)%3E/g, "<$1>");

/** The `[name, text]` pairs of a query or a form. docs/definitions.md lists the styles. */
export function toPairs(name, value, style) {
  if (style === "json") return [[name, toJson(value, null)]];
  if (value instanceof Map) {
    if (style in DELIMITERS) return toPairs(name, [...value].flat(), style);
    const keyOf = (key) => ({ dotted: `${name}.${key}`, deepObject: `${name}[${key}]` })[style];
    return [...value].flatMap(([key, each]) => toPairs(keyOf(key) ?? key, each, style));
  }
  if (!Array.isArray(value)) return [[name, toText(value)]];
  if (style in DELIMITERS) return [[name, value.map(toText).join(DELIMITERS[style])]];
  const keyAt = (place) => (style === "deepObject" ? `${name}[${place}]` : name);
  return value.flatMap((each, place) => toPairs(keyAt(place), each, style));
}

export function toPathSegment(name, value, style = "") {
  const text = encoded(toText(value));
  if (style === "reserved") return text.replaceAll("%2F", "/");
  if (style.startsWith("matrix")) return `;${encoded(name)}=${text}`;
  return style.startsWith("label") ? `.${text}` : text;
}

/** A placeholder has braces here, where angle brackets would read as an element. */
const escaped = (value) =>
  value instanceof Placeholder
    ? `{${value.name}}`
    : toText(value).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The lines of an element. `inherited` is the default namespace around it. */
export function toXml(root, name, schema, value, inherited = "") {
  const node = resolved(root, schema);
  if (Array.isArray(value)) {
    const items = { xml: node.xml, allOf: [node.items] };
    return value.flatMap((each) => toXml(root, name, items, each, inherited));
  }
  const namespace = node.xml?.namespace ?? "";
  let attributes = namespace === inherited ? "" : ` xmlns="${escaped(namespace)}"`;
  let text = value instanceof Map ? "" : escaped(value);
  const children = [];
  for (const [key, each] of value instanceof Map ? value : []) {
    const field = node.properties.get(key);
    const { nodeType, attribute } = resolved(root, field).xml ?? {};
    if (nodeType === "attribute" || attribute) attributes += ` ${key}="${escaped(each)}"`;
    else if (nodeType === "text") text = escaped(each);
    else children.push(...toXml(root, key, field, each, namespace));
  }
  return wrapped(name, attributes, children, text);
}

export function wrapped(name, attributes, lines, text = "") {
  if (!lines.length) return [`<${name}${attributes}>${text}</${name}>`];
  return [`<${name}${attributes}>${text}`, ...lines.map((line) => `  ${line}`), `</${name}>`];
}
