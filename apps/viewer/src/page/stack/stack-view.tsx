import { Canvas } from "@react-three/fiber";
import { memo, type ReactNode, useMemo, useRef } from "react";
import type { LayerView, StackMode, BuildProgress, IncidentMarker, Truth } from "../../server/api.ts";
import { clamp } from "../clamp.ts";
import { Notice } from "../header.tsx";
import { type SettingsControls, isShown, writeQuery } from "../settings/settings.ts";
import { entriesOf } from "../words.ts";
import { CutStack } from "./cut-stack.tsx";
import { plateArea, useFraming } from "./framing.ts";
import { captionTag, markerTag, partTag } from "./labels.tsx";
import { type Marker, MAX_MARKERS, spotMarkers, truthMarkers } from "./markers.ts";
import { Orbit } from "./orbit-controls.tsx";
import { FindingPatches } from "./finding-patches.tsx";
import { Recoater } from "./recoater.tsx";
import { PinTags, type Tag } from "./tags.tsx";
import { CutSlider, Legend, Tools } from "./tools.tsx";
import { useSolids } from "./use-solids.ts";

/** Past this many parts, their numbers would hide them. */
const MAX_PART_TAGS = 30;
const CAMERA = { up: [0, 0, 1] as const, near: 0, far: 6000 };
const NONE: never[] = [];
// The trial context is given up at once, as a page may have only a few.
const probe = document.createElement("canvas").getContext("webgl2");
probe?.getExtension("WEBGL_lose_context")?.loseContext();

interface Props {
  progress: BuildProgress;
  controls: SettingsControls;
  view?: LayerView;
  truth?: Truth;
  spots: IncidentMarker[];
  mode: StackMode;
  /** The chosen part. */
  part?: number;
  /** The query that says how slabs are made. */
  stacking: string;
  onGo(layer: number): void;
}

export const StackView = memo((props: Props) => {
  if (probe) return <Stack {...props} />;
  return (
    <Notice title="No 3D view">
      This browser has WebGL 2 turned off. The rest of the page works without it.
    </Notice>
  );
}, isSameView);

/** The stack follows `view`, and must not spend a frame on a cursor that has run ahead, or on the picture's zoom. */
function isSameView(a: Props, b: Props): boolean {
  const [before, after] = [a, b].map(({ controls: { settings }, ...rest }) => [
    writeQuery({ ...settings, layer: undefined, zoom: undefined, wipe: undefined }),
    ...Object.values({ ...rest, onGo: null }),
  ]);
  return before.every((value, at) => value === after[at]);
}

/** The build in three dimensions, with its legend and controls. */
function Stack({ progress, controls, view, truth, spots, mode, part, stacking, onGo }: Props): ReactNode {
  const { job, firstLayer, lastExposedLayer, layersPerSlab, live } = progress;
  const { grid } = job;
  const { settings, change } = controls;
  const holder = useRef<HTMLDivElement>(null);
  const drag = useRef<string>(null);
  const { solids, isLoading } = useSolids(progress, stacking);
  const isBare = isLoading && solids.lastLayer === 0;
  const wholeLayer = (view?.top[0]?.firstLayer ?? 1) - 1;
  // Until the slabs under it have come, the top would hang in the air.
  const top = view && !(isLoading && solids.lastLayer < wholeLayer) ? view.top : NONE;
  const { area, parking, points, automatic, layerMm } = useFraming(progress, settings, solids.footprint, top);
  const heightOf = (layer: number): number => Math.max(0, layer - firstLayer + 1) * layerMm;
  const layer = view?.layer ?? 0;
  const along = settings.cut === "x" ? 0 : 1;
  const cut = settings.cut && { axis: settings.cut, mm: settings.at ?? (area[along] + area[along + 2]) / 2 };

  const only = settings.isolate ? part : undefined;
  const hasMarkers = isShown(settings, "incidents") && !isBare;
  const markers = useMemo(
    () => (!hasMarkers ? NONE : truth ? truthMarkers(truth, grid, only) : spotMarkers(spots, grid, only)),
    [hasMarkers, truth, spots, grid, only],
  );
  const findings = (hasMarkers ? (view?.frame?.findings ?? []) : []).filter(
    ({ parts }) => only === undefined || parts.includes(only),
  );
  const isCurrent = (marker: Marker): boolean => marker.firstLayer <= layer && layer <= marker.lastLayer;
  const pick = ({ parts }: Marker, to: number): void => {
    if (parts.length === 1) change({ part: parts[0] });
    onGo(to);
  };

  const cutThroughPart = (axis?: "x" | "y"): void => {
    const label = view?.labels.find(({ id }) => id === part);
    const centre = label && { x: label.x * grid.mmPerPx, y: (grid.height - label.y) * grid.mmPerPx };
    change({ cut: axis, at: axis && centre?.[axis] });
  };

  const labels = view && top.length > 0 && job.parts.length <= MAX_PART_TAGS ? view.labels : [];
  const tagOf = (marker: Marker): Tag => {
    const heightMm = heightOf(clamp(layer, marker.firstLayer, marker.lastLayer));
    return markerTag(marker, area, heightMm, layer, () => pick(marker, marker.layer));
  };
  const tags = [
    ...labels
      .filter(({ id }) => id === (only ?? id))
      .map((label) => partTag(label, grid, heightOf(view!.exposedLayer))),
    ...markers.filter(isCurrent).map(tagOf),
    ...markers.filter((marker) => !isCurrent(marker)).map(tagOf),
    captionTag("Recoater", parking.ends[0].clone().setZ(heightOf(layer))),
  ];
  const present = [
    ...solids.present,
    ...top.flatMap(({ shapes }) => entriesOf(shapes).map(([material]) => material)),
  ];

  return (
    <section className="stack" aria-label="3D view" aria-busy={isLoading}>
      <Tools
        controls={controls}
        mode={mode}
        part={part}
        automatic={automatic}
        isToScale={job.layerUm !== null}
        onCut={cutThroughPart}
      />
      <div className="viewport">
        <Canvas
          frameloop="demand"
          orthographic
          flat
          camera={CAMERA}
          gl={{ alpha: false, powerPreference: "default" }}
        >
          <Orbit points={points} pose={settings.camera} drag={drag} onPose={(camera) => change({ camera })} />
          <CutStack
            {...{ grid, solids, layersPerSlab, wholeLayer, top, cut, layerMm, drag }}
            plate={plateArea(job)}
            hidden={settings.hide ?? NONE}
            baseLayer={firstLayer - 1}
            topLayer={progress.topLayer}
          >
            <FindingPatches {...{ grid, markers, findings, layer }} onPick={pick} />
          </CutStack>
          <Recoater parking={parking} heightMm={heightOf(layer)} />
          <PinTags tags={tags} holder={holder} cut={cut} />
        </Canvas>
        <div className="tags" ref={holder}>
          {tags.map(({ element }) => element)}
        </div>
        <div className="foot">
          <Legend controls={controls} mode={mode} present={present} />
          {markers.length === MAX_MARKERS && <span>The {MAX_MARKERS} gravest are marked</span>}
          {isLoading && <span role="status">Stacking layers…</span>}
          {lastExposedLayer === 0 && !live && <span>No frame after exposure, so no metal to stack</span>}
          {cut && <CutSlider controls={controls} cut={cut} area={area} />}
        </div>
      </div>
    </section>
  );
}
