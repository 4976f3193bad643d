/** An L-shaped bracket of 30 × 24 mm, as ASCII STL. */
export function bracketStl(heightMm) {
  const outline = [
    [0, 0],
    [30, 0],
    [30, 10],
    [10, 10],
    [10, 24],
    [0, 24],
  ];
  const [bottom, top] = [0, heightMm].map((z) => outline.map(([x, y]) => `vertex ${x} ${y} ${z}`));
  const facets = [...outline.keys()].flatMap((at) => {
    const next = (at + 1) % outline.length;
    const wall = [
      [bottom[at], bottom[next], top[next]],
      [bottom[at], top[next], top[at]],
    ];
    if (at === 0 || next === 0) return wall;
    return [...wall, [top[0], top[at], top[next]], [bottom[0], bottom[next], bottom[at]]];
  });
  const text = facets.map(
    (corners) => `facet normal 0 0 0\nouter loop\n${corners.join("\n")}\nendloop\nendfacet\n`,
  );
  return `solid bracket\n${text.join("")}endsolid bracket\n`;
}
