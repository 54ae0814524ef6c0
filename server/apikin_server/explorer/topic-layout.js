// Places topics on a honeycomb so that correlated ones lie near each other. One topic a cell means
// that no two labels ever overlap, however many topics there are and however narrow the screen.

const CELL = { width: 92, height: 66 }; // the least room for a dot and two words, in pixels
const ROOMY = 2; // how far cells may stretch when there are few
const SPARE_CELLS = 0.12; // empty cells let groups stand apart
const LINKS_EACH = 2;
const SWEEPS = 12;

/** Each topic's strongest positive correlations, as `{a, b, weight}` with topic ids. */
export function strongestLinks(topics) {
  const links = new Map();
  for (const { id, correlations } of topics) {
    const others = correlations.map((weight, other) => ({ a: Math.min(id, other), b: Math.max(id, other), weight }));
    const best = others.filter(({ a, b, weight }) => a !== b && weight > 0).sort((x, y) => y.weight - x.weight);
    for (const link of best.slice(0, LINKS_EACH)) links.set(`${link.a} ${link.b}`, link);
  }
  return [...links.values()];
}

/** Returns the map's height, and a point for each topic by id. */
export function layOut(size, links, width) {
  const cells = honeycomb(size, width);
  const neighbours = cells.map(() => []);
  for (const { a, b, weight } of links) {
    neighbours[a].push([b, weight]);
    neighbours[b].push([a, weight]);
  }
  const points = [...cells]; // those past `size` are empty
  const strain = (id) => neighbours[id].reduce((sum, [other, weight]) => sum + weight * distance(points[id], points[other]), 0);
  const swap = (a, b) => ([points[a], points[b]] = [points[b], points[a]]);
  // Threshold accepting (Dueck and Scheuer, 1990): like annealing, but the same map every time.
  const typical = (CELL.width * links.reduce((sum, { weight }) => sum + weight, 0)) / (links.length || 1);
  for (let sweep = 4 * SWEEPS; sweep > -SWEEPS / 2; sweep--) {
    const tolerance = (typical * Math.max(sweep, 0)) / (2 * SWEEPS);
    for (let a = 0; a < size; a++) {
      for (let b = a + 1; b < points.length; b++) {
        const before = strain(a) + strain(b);
        swap(a, b);
        if (strain(a) + strain(b) >= before + tolerance) swap(a, b);
      }
    }
  }
  const used = points.slice(0, size);
  const top = Math.min(...used.map(({ y }) => y)) - CELL.height / 2;
  const placed = used.map(({ x, y }) => ({ x, y: y - top }));
  return { points: placed, height: Math.max(...placed.map(({ y }) => y)) + CELL.height };
}

function honeycomb(size, width) {
  const total = Math.ceil(size * (1 + SPARE_CELLS));
  const columns = Math.max(1, Math.min(Math.floor(width / CELL.width - 0.5), Math.ceil(Math.sqrt(total))));
  const step = width / (columns + 0.5);
  const rise = CELL.height * Math.min(step / CELL.width, ROOMY);
  return Array.from({ length: total }, (_, cell) => {
    const row = Math.floor(cell / columns);
    return { x: step * ((cell % columns) + (row % 2 ? 1 : 0.5)), y: rise * row };
  });
}

const distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
