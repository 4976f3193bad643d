import { useFrame, useThree } from "@react-three/fiber";
import { type ReactNode, type RefObject, useLayoutEffect } from "react";
import { Vector3 } from "three";
import { layOutLabels } from "../label-layout.ts";
import { planeOf, type SideCut } from "./section.ts";

/** A piece of HTML that stays over a point of the scene. */
export interface Tag {
  at: Vector3;
  /** The length of its text. Where there is no room for that, it gets `data-crowded`. */
  letters: number;
  /** The length of its stem, if it has one. That grows where another tag is in the way. */
  stemPx?: number;
  element: ReactNode;
  /** It goes when the side that it is on is cut away. */
  isOnMetal?: boolean;
}

const CUT_MARGIN_MM = 1;
const [LETTER_PX, PADDING_PX, HEIGHT_PX] = [6.6, 24, 18];

interface Props {
  tags: Tag[];
  holder: RefObject<HTMLElement | null>;
  cut?: SideCut;
}

/** Moves the children of an HTML element, which are the tags' elements in order. Earlier tags get room first. */
export function PinTags({ tags, holder, cut }: Props): null {
  const invalidate = useThree((state) => state.invalidate);
  useLayoutEffect(() => invalidate(), [tags, invalidate]);
  useFrame(({ camera, size }) => {
    camera.updateMatrixWorld();
    const placed = tags.map(({ at, letters, stemPx, isOnMetal }) => {
      const { x, y } = new Vector3().copy(at).project(camera);
      const [left, halfPx] = [Math.round(((1 + x) * size.width) / 2), (letters * LETTER_PX + PADDING_PX) / 2];
      const top = Math.round(((1 - y) * size.height) / 2);
      const isGone = isOnMetal && cut && planeOf(cut, camera).distanceToPoint(at) < -CUT_MARGIN_MM;
      return {
        left: isGone ? -size.width : left,
        top,
        x: left + halfPx - PADDING_PX / 2,
        y: stemPx ? top - stemPx - HEIGHT_PX / 2 : top,
        halfPx,
        stemPx,
        gives: stemPx ? (-1 as const) : undefined,
      };
    });
    const shifts = layOutLabels(placed);
    placed.forEach((place, at) => {
      const element = holder.current?.children[at] as HTMLElement | undefined;
      element?.style.setProperty("translate", `${place.left}px ${place.top}px`);
      if (place.stemPx) element?.style.setProperty("--stem", `${place.stemPx - (shifts[at] ?? 0)}px`);
      element?.toggleAttribute("data-crowded", shifts[at] === undefined);
    });
  });
  return null;
}
