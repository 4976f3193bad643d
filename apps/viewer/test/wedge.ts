const [a, b, c] = [
  [0, 0],
  [30, 0],
  [0, 20],
];
const side = (p, q) => [
  [
    [...p, 0],
    [...q, 0],
    [...q, 2],
  ],
  [
    [...p, 0],
    [...q, 2],
    [...p, 2],
  ],
];
const faces = [
  [a, c, b].map((p) => [...p, 0]),
  [a, b, c].map((p) => [...p, 2]),
  ...side(a, b),
  ...side(b, c),
  ...side(c, a),
];
const facet = (corners) =>
  `facet normal 0 0 0\nouter loop\n${corners.map((p) => `vertex ${p.join(" ")}\n`).join("")}endloop\nendfacet\n`;

/** A triangle of 30 × 20 mm, 2 mm high. */
export const wedgeStl = `solid wedge\n${faces.map(facet).join("")}endsolid wedge\n`;
