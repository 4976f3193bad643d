import type { PointerEvent } from "react";

/** Where a pointer is, in the units of the SVG element that it was pressed on. */
export function picturePoint({
  clientX,
  clientY,
  currentTarget,
}: PointerEvent<SVGGraphicsElement>): [x: number, y: number] {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()!.inverse());
  return [x, y];
}
