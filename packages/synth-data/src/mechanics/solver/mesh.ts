/** How many voxels a grid has along x, y and z. */
export type GridSize = [x: number, y: number, z: number];

/** Layers, elements or nodes, counted from 0. */
export type Range = readonly [first: number, end: number];

/**
 * The filled voxels of a grid as elements, and their corners as nodes. Both are numbered along x, then y, then z,
 * so that a part which is built up to some layer is the first so many of each.
 */
export class VoxelMesh {
  readonly size: GridSize;
  /** Each element's index in the grid. */
  readonly voxels: Int32Array;
  /** Four for each element: its corners at low x, by y and then z. The corner at high x is the next node. */
  readonly corners: Int32Array;
  /** x, y and z of each node, in voxels. */
  readonly positions: Uint16Array;
  /** The first element of each layer, and after them the count. */
  readonly firstElement: Int32Array;
  /** The first node of each level, from the plate up, and after them the count. */
  readonly firstNode: Int32Array;
  readonly #elements: Int32Array;
  readonly #nodes: Int32Array;

  constructor(size: GridSize, isFilled: (voxel: number) => boolean) {
    const [nx, ny, nz] = (this.size = size);
    const [row, level] = [nx + 1, (nx + 1) * (ny + 1)];
    const elements = (this.#elements = new Int32Array(nx * ny * nz).fill(-1));
    const nodes = (this.#nodes = new Int32Array(level * (nz + 1)).fill(-1));
    const voxels: number[] = [];
    const points: number[] = [];
    this.firstElement = new Int32Array(nz + 1);
    for (let z = 0, voxel = 0; z < nz; this.firstElement[++z] = voxels.length) {
      for (let y = 0; y < ny; y++) {
        for (let x = 0; x < nx; x++, voxel++) {
          if (!isFilled(voxel)) continue;
          elements[voxel] = voxels.push(voxel) - 1;
          for (let corner = 0; corner < 4; corner++) {
            const point = x + (y + (corner & 1)) * row + (z + (corner >> 1)) * level;
            nodes[point] = nodes[point + 1] = 0;
            points.push(point);
          }
        }
      }
    }

    const positions: number[] = [];
    this.firstNode = new Int32Array(nz + 2);
    for (let z = 0, point = 0; z <= nz; this.firstNode[++z] = positions.length / 3) {
      for (let y = 0; y <= ny; y++) {
        for (let x = 0; x <= nx; x++, point++) {
          if (nodes[point] === 0) nodes[point] = positions.push(x, y, z) / 3 - 1;
        }
      }
    }
    this.voxels = new Int32Array(voxels);
    this.corners = new Int32Array(points).map((point) => nodes[point]);
    this.positions = new Uint16Array(positions);
  }

  get elementCount(): number {
    return this.voxels.length;
  }

  get nodeCount(): number {
    return this.positions.length / 3;
  }

  elementsIn([first, end]: Range): Range {
    return [this.firstElement[first], this.firstElement[end]];
  }

  /** With those under the first layer and on top of the last. */
  nodesIn([first, end]: Range): Range {
    return [this.firstNode[first], this.firstNode[end + 1]];
  }

  /** A corner's bits 1, 2 and 4 are set at high x, y and z. */
  nodeOf(element: number, corner: number): number {
    return this.corners[4 * element + (corner >> 1)] + (corner & 1);
  }

  /** An element's place along one axis. */
  coordinate(element: number, axis: number): number {
    return this.positions[3 * this.corners[4 * element] + axis];
  }

  /** -1 where there is none. */
  elementAt(x: number, y: number, z: number): number {
    const [nx, ny, nz] = this.size;
    const isInside = x >= 0 && y >= 0 && z >= 0 && x < nx && y < ny && z < nz;
    return isInside ? this.#elements[x + nx * (y + ny * z)] : -1;
  }

  /** -1 where there is none. */
  nodeAt(x: number, y: number, z: number): number {
    return this.#nodes[x + (this.size[0] + 1) * (y + (this.size[1] + 1) * z)];
  }

  /** Visits every element that `enter` accepts and that faces join to the first. It must accept each only once. */
  flood(first: number, enter: (element: number) => boolean): void {
    for (const waiting = enter(first) ? [first] : []; waiting.length > 0;) {
      const element = waiting.pop()!;
      const [x, y, z] = [
        this.coordinate(element, 0),
        this.coordinate(element, 1),
        this.coordinate(element, 2),
      ];
      for (let face = 0; face < 6; face++) {
        const [axis, step] = [face >> 1, face & 1 ? 1 : -1];
        const next = this.elementAt(
          axis === 0 ? x + step : x,
          axis === 1 ? y + step : y,
          axis === 2 ? z + step : z,
        );
        if (next >= 0 && enter(next)) waiting.push(next);
      }
    }
  }
}
