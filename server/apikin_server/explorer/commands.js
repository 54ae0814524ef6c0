// What to copy in order to make a call: a curl or grpcurl command, or else the message to send.

import { joined } from "./dom.js";
import {
  Placeholder,
  encoded,
  inputValues,
  toJson,
  toPairs,
  toPathSegment,
  toText,
  toXml,
  wrapped,
} from "./payloads.js";
import { gathered, own, parseSchema } from "./schema.js";
import { shellCommand, variable } from "./shell.js";

const CHANNEL_ACTIONS = /^(send|receive|publish|subscribe)$/i; // AsyncAPI's, even over HTTP
const SOAP_11 = "http://schemas.xmlsoap.org/soap/envelope/";
const SOAP_12 = "http://www.w3.org/2003/05/soap-envelope";

const mapOf = (fields) => new Map(Object.entries(fields));
const rpc = (method, params) => mapOf({ jsonrpc: "2.0", id: 1, method, params });

/** Gives `{title, text, variables, note}`. */
export function commandFor(definition, withOptional = false) {
  const { protocol, method, target, source } = definition;
  const root = parseSchema(definition.input_schema);
  const values = inputValues(root, withOptional);
  const message = (title, value, note) => ({ title, text: toJson(value), variables: [], note });
  if (protocol === "mcp") {
    const call = rpc("tools/call", mapOf({ name: target, arguments: values }));
    return message("MCP request", call, "Send it in a session with this tool's server.");
  }
  const inputs = placed(definition, root, values);
  const body = bodyOf(definition, inputs);
  if (protocol === "grpc") {
    const note = `If the server has no reflection, add \`-proto\` with the path of ${source}.`;
    return { title: "grpcurl command", note, ...shellCommand(grpcurl(definition, body)) };
  }
  if (protocol === "graphql" && !method) {
    const note = "Send it over the server's transport for subscriptions.";
    return message("GraphQL subscription", mapOf({ query: target, variables: body }), note);
  }
  if (CHANNEL_ACTIONS.test(method)) return message("Message", body, `Its channel is ${target}.`);
  if (!["http", "https", "soap", "graphql", "jsonrpc"].includes(protocol)) {
    return message("Arguments", values, "The description does not say where to send them.");
  }
  const note = method === "ANY" ? "It takes any method." : "";
  return { title: "curl command", note, ...shellCommand(curl(definition, root, inputs)) };
}

function placed({ locations, wire_names, styles }, root, values) {
  const { properties } = gathered(root, root);
  const inputs = [...values].map(([key, value]) => ({
    value,
    name: own(wire_names, key) ?? key,
    style: own(styles, key),
    schema: properties.get(key),
    place: own(locations, key) ?? "body",
  }));
  const empty = { path: [], query: [], header: [], cookie: [], body: [] };
  return { ...empty, ...Object.groupBy(inputs, ({ place }) => place) };
}

function bodyOf({ body_property }, { body }) {
  if (body_property && body.length) return body[0].value;
  return new Map(body.map(({ name, value }) => [name, value]));
}

/** The first way to authenticate, as `[name, value]` pairs by place and as curl's options. */
function credentials({ security }) {
  const found = { header: [], query: [], cookie: [], options: [] };
  const schemes = security.find((each) => each.schemes.length)?.schemes ?? [];
  schemes.forEach(({ type, scheme, location, parameter }, place) => {
    const secret = (name) => variable(place ? `${name}_${place + 1}` : name);
    if (type === "mutualTLS") {
      found.options.push(["--cert", secret("API_CERT"), "--key", secret("API_CERT_KEY")]);
    } else if (scheme === "basic" || scheme === "digest") {
      const user = [secret("API_USER"), ":", secret("API_PASSWORD")];
      found.options.push([`--${scheme}`, "--user", user]);
    } else if (scheme) {
      const prefix = `${scheme[0].toUpperCase()}${scheme.slice(1)} `;
      if (found.header.some(([name]) => name === "Authorization")) return;
      found.header.push(["Authorization", [prefix, secret("API_TOKEN")]]);
    } else if (["header", "query", "cookie"].includes(location)) {
      found[location].push([parameter, secret("API_KEY")]);
    }
  });
  return found;
}

/** Only a token is a header's name: curl would read a file for one that starts with `@`. */
function headerWord([name, value]) {
  const oneLine = (part) => (part.variable ? part : part.replace(/[\r\n]+/g, " "));
  return [name.replace(/[^\w!#$%&'*+.^`|~-]/g, ""), ": ", [value].flat(Infinity).map(oneLine)];
}

function grpcurl(definition, body) {
  const host = definition.url.match(/^https?:\/\/(\w[^/]*)/)?.[1];
  const address = host && (/:\d+$/.test(host) ? host : `${host}:443`);
  return [
    ["grpcurl"],
    ...credentials(definition).header.map((header) => ["-H", headerWord(header)]),
    ["-d", toJson(body, "  ")],
    [address ?? variable("GRPC_ADDRESS"), definition.target.replace(/^\//, "")],
  ];
}

function curl(definition, root, inputs) {
  const secrets = credentials(definition);
  const unclaimed = (place) => {
    const claimed = secrets[place].map(([name]) => name.toLowerCase());
    return inputs[place].filter(({ name }) => !claimed.includes(name.toLowerCase()));
  };
  const texts = (place) => unclaimed(place).map(({ name, value }) => [name, toText(value)]);
  const body = bodyOptions(definition, root, inputs);
  const cookies = [...secrets.cookie, ...texts("cookie")].map(([name, text]) => [name, "=", text]);
  const ownHeaders = body.length ? /^content-(length|type)$/i : /^content-length$/i;
  const headers = [
    ...secrets.header,
    ...Object.entries(definition.headers),
    ...(definition.protocol === "soap" ? [] : texts("header")),
    ...(cookies.length ? [["Cookie", joined(cookies, "; ")]] : []),
  ].filter(([name]) => !ownHeaders.test(name));
  const query = [...unclaimed("query").flatMap(pairsOf), ...secrets.query];
  // curl encodes a query itself only where there is no body.
  const url = urlWord(definition, inputs.path, body.length ? query : []);
  const search = body.length || !query.length ? [] : [["--get"], ...query.map(urlencodeOption)];
  const hasBrackets = url.flat(Infinity).some((part) => !part.variable && /[[\]{}]/.test(part));
  return [
    ["curl", ...methodOption(definition, body), ...(hasBrackets ? ["--globoff"] : []), url],
    ...secrets.options,
    ...headers.map((header) => ["--header", headerWord(header)]),
    ...search,
    ...body,
  ];
}

const pairsOf = ({ name, value, style }) => toPairs(name, value, style);
const urlencodeOption = ([name, text]) => ["--data-urlencode", [encoded(name), "=", text]];

function methodOption({ method }, body) {
  if (method === "ANY" || (method === "GET" && !body.length)) return [];
  if (method === "HEAD" && !body.length) return ["--head"];
  return ["--request", method.replace(/[^\w-]/g, "") || "POST"];
}

function urlWord(definition, pathInputs, query) {
  let url = definition.url.replace(/#.*/s, "").replace(/^\/\//, "https://").replace(/\s/g, encoded);
  for (const { name, value, style } of pathInputs) {
    url = url.replaceAll(`{${name}}`, () => toPathSegment(name, value, style));
  }
  const pairs = query.map(([name, text]) => [
    `${encoded(name)}=`,
    text.variable ? text : encoded(text),
  ]);
  const search = pairs.length ? [url.includes("?") ? "&" : "?", joined(pairs, "&")] : [];
  if (/^(https?:\/\/|<)/i.test(url)) return [url, search];
  const path = url.replace(/^\w+:\/\/[^/]*/, "").replace(/^(?=[^/])/, "/");
  return [variable("BASE_URL"), path, search];
}

function bodyOptions(definition, root, inputs) {
  const { protocol, target, body_property, content_type } = definition;
  const type = content_type.includes("*") || !content_type ? "application/json" : content_type;
  const header = ["--header", headerWord(["Content-Type", type])];
  const raw = (text) => [header, ["--data-raw", text]];
  const value = bodyOf(definition, inputs);
  if (protocol === "soap") return raw(envelope(definition, root, inputs).join("\n  "));
  if (protocol === "graphql") return raw(toJson(mapOf({ query: target, variables: value }), "  "));
  if (protocol === "jsonrpc") return raw(toJson(rpc(target, value), "  "));
  if (!inputs.body.length && (body_property || !content_type)) return [];
  if (type.includes("json") && !value.isFile) return raw(toJson(value, "  "));
  if (type.includes("urlencoded") && value instanceof Map) {
    const pairs = body_property ? toPairs("", value) : inputs.body.flatMap(pairsOf);
    if (pairs.length) return pairs.map(urlencodeOption);
    return definition.method === "GET" ? [] : raw("");
  }
  if (type.startsWith("multipart/form-data") && value instanceof Map) {
    return [...value].map(([name, each]) => formOption(name, each));
  }
  return [header, ["--data-binary", `@${new Placeholder("file")}`]];
}

function formOption(name, value) {
  const key = name.replaceAll("=", "%3D");
  const [first] = [value].flat();
  if (first.isFile) return ["--form", `${key}=@${first}`];
  return ["--form-string", `${key}=${toText(value)}`];
}

function envelope(definition, root, inputs) {
  const [, namespace = "", name] = definition.target.match(/^(?:\{(.*)\})?(.*)$/s);
  const properties = Object.fromEntries(inputs.body.map((each) => [each.name, each.schema]));
  const content = definition.body_property ? { allOf: [inputs.body[0]?.schema] } : { properties };
  const body = toXml(root, name, { ...content, xml: { namespace } }, bodyOf(definition, inputs));
  const header = inputs.header.flatMap((each) => toXml(root, each.name, each.schema, each.value));
  const version = definition.content_type.startsWith("text/xml") ? SOAP_11 : SOAP_12;
  return wrapped("soap:Envelope", ` xmlns:soap="${version}"`, [
    ...(header.length ? wrapped("soap:Header", "", header) : []),
    ...wrapped("soap:Body", "", body),
  ]);
}
