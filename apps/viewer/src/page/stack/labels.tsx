import type { Grid } from "@bedtwin/scene";
import { Vector3 } from "three";
import type { LayerView } from "../../server/api.ts";
import { clamp } from "../clamp.ts";
import { GradeBadge } from "../truth.tsx";
import type { Area } from "./footprint.ts";
import type { Marker } from "./markers.ts";
import type { Tag } from "./tags.tsx";

export function partTag(
  { id, x, y }: LayerView["labels"][number],
  { height, mmPerPx }: Grid,
  heightMm: number,
): Tag {
  return {
    at: new Vector3(x * mmPerPx, (height - y) * mmPerPx, heightMm),
    letters: 0,
    isOnMetal: true,
    element: (
      <span key={`part ${id}`} className="part">
        {id}
      </span>
    ),
  };
}

export function captionTag(text: string, at: Vector3): Tag {
  return {
    at,
    letters: text.length,
    element: (
      <span key={text} className="caption">
        {text}
      </span>
    ),
  };
}

/** It stands in the middle of as much of the marker as lies among the parts, where the camera looks. */
export function markerTag(
  marker: Marker,
  area: Area,
  heightMm: number,
  layer: number,
  onPick: () => void,
): Tag {
  const {
    key,
    name,
    title,
    box: [min, max],
    action,
    grade,
  } = marker;
  const when = marker.firstLayer > layer ? "later" : marker.lastLayer < layer ? "earlier" : "now";
  const [x, y] = [0, 1].map((axis) => {
    const [from, to] = [area[axis], area[axis + 2]].map((mm) => clamp(mm, min[axis], max[axis]));
    return (from + to) / 2;
  });
  return {
    at: new Vector3(x, y, heightMm),
    letters: when === "later" ? 0 : name.length,
    stemPx: 12,
    element: (
      <button key={key} className="pin" title={title} aria-label={title} data-when={when} onClick={onPick}>
        {grade ? <GradeBadge grade={grade} /> : <i data-action={action} />}
        <span>{name}</span>
      </button>
    ),
  };
}
