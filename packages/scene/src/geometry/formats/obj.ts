import { checkLimit } from "../limits.ts";
import { NumberList } from "../number-list.ts";
import type { Model } from "../solid.ts";
import { broken, unsupported } from "./errors.ts";
import { meshModel, requireThick } from "./mesh-model.ts";
import { Scanner } from "./scanner.ts";

export function readObj(bytes: Buffer): Model {
  const scanner = new Scanner(bytes);
  const vertices = new NumberList();
  const triangles = new NumberList();
  for (; scanner.nextWord(); scanner.skipLine()) {
    if (scanner.takeWord("v")) {
      for (let axis = 0; axis < 3; axis++) {
        scanner.nextOnLine();
        vertices.push(scanner.wordNumber());
      }
      checkLimit("vertices", vertices.length / 3);
    } else if (scanner.takeWord("f")) {
      readFace(scanner, vertices.length / 3, triangles);
    } else if (scanner.takeWord("surf")) {
      throw unsupported("it holds free-form surfaces");
    }
  }
  const missing = triangles.view().find((vertex) => vertex >= vertices.length / 3);
  if (missing !== undefined) throw broken(`a face uses vertex ${missing + 1} of ${vertices.length / 3}`);
  return requireThick(meshModel({ vertices: vertices.view(), triangles: new Uint32Array(triangles.view()) }));
}

/**
 * Adds a face as a fan. That is right for concave faces too: where the fan reaches outside the face, it covers the
 * place once in each direction, and the two cancel in the winding number.
 */
function readFace(scanner: Scanner, vertexCount: number, triangles: NumberList): void {
  let [first, previous, count] = [0, 0, 0];
  for (; scanner.nextOnLine() && !scanner.sees("#"); count++) {
    const start = scanner.at;
    const written = scanner.number();
    const vertex = written < 0 ? vertexCount + written : written - 1;
    if (vertex < 0 || !Number.isInteger(vertex) || scanner.sees(",")) {
      scanner.at = start;
      throw scanner.expected("the number of a vertex");
    }
    // Texture and normal numbers follow after slashes.
    if (scanner.sees("/")) scanner.skipWord();
    if (count === 0) first = vertex;
    if (count >= 2) {
      triangles.push(first);
      triangles.push(previous);
      triangles.push(vertex);
      checkLimit("triangles", triangles.length / 3);
    }
    previous = vertex;
  }
  if (count < 3 && !scanner.nextWord()) throw scanner.expected("the number of a vertex");
}
