// Numbers and names as people read them.

export const number = (value) => Number(value).toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${Number(value) === 1 ? "" : "s"}`;
export const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

/** "service" for "LEVEL_SERVICE", and likewise for any enum of the API. */
export const enumName = (value) => value.slice(value.indexOf("_") + 1).toLowerCase();

/** The last part of a concept's IRI. Other values are left whole. */
export const shortName = (value) => value.match(/^\w+:\/\/.*[#/]([^#/]+)$/)?.[1] ?? value;

const UNITS = [
  ["d", 86400],
  ["h", 3600],
  ["min", 60],
  ["s", 1],
  ["ms", 1e-3],
  ["µs", 1e-6],
];

/** Takes seconds, or a protobuf duration such as "0.000120s". */
export function duration(value) {
  const seconds = parseFloat(value);
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS.at(-1);
  const amount = seconds / size;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${unit}`;
}
