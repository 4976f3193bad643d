import { Canvas } from "@react-three/fiber";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { Vector3 } from "three";
import WebGL from "three/addons/capabilities/WebGL.js";
import type { LayerView, Material, Progress } from "../../server/api.ts";
import { largestOfEachKind } from "../data/findings.ts";
import { Notice } from "../header.tsx";
import { entriesOf, KINDS } from "../words.ts";
import {
  type Area,
  areaOf,
  autoExaggeration,
  boxOver,
  EXAGGERATIONS,
  plateOf,
  strokeBeside,
} from "./framing.ts";
import { Legend } from "./legend.tsx";
import { Orbit } from "./orbit.tsx";
import { Arrow, Plate } from "./plate.tsx";
import { CutStack, PinTags, RedrawOnRestore, type Tag } from "./scene.tsx";
import { useSolids } from "./use-solids.ts";

/** Past this many parts, their numbers would hide them. */
const MAX_TAGS = 30;
const CAMERA = { up: [0, 0, 1] as const, near: 0, far: 6000 };
const hasWebGl = WebGL.isWebGL2Available();

interface Props {
  progress: Progress;
  view?: LayerView;
  /** Laid over the top of the view. */
  children: ReactNode;
}

/** The build in three dimensions, with its legend and controls. */
export function StackView({ progress, view, children }: Props): ReactNode {
  const { job, live, lastLayer } = progress;
  const { solids, isBehind } = useSolids(progress);
  const [hidden, setHidden] = useState<ReadonlySet<Material>>(new Set());
  const [chosen, setChosen] = useState<number>();
  const [frame, setFrame] = useState({ wholePlate: false });
  const holder = useRef<HTMLDivElement>(null);

  const [left, front, right, back] = areaOf(solids.footprint, view?.top ?? [], job);
  const area = useMemo((): Area => [left, front, right, back], [left, front, right, back]);
  // A live build is given room for its planned height, so that the view holds still while it grows.
  const heightMm = ((live ? Math.max(job.layerCount, lastLayer) : lastLayer) * job.layerUm) / 1000;
  const automatic = autoExaggeration(area, heightMm);
  const exaggeration = chosen ?? automatic;
  const layerMm = (exaggeration * job.layerUm) / 1000;
  const [from, to] = useMemo(() => strokeBeside(area, job), [area, job]);
  const box = useMemo(
    () =>
      boxOver(frame.wholePlate ? plateOf(job) : area, heightMm * exaggeration)
        .expandByPoint(from)
        .expandByPoint(to),
    [frame, job, area, heightMm, exaggeration, from, to],
  );

  const tags = useMemo((): Tag[] => {
    const { height, mmPerPx } = job.grid;
    const labels = view && job.parts.length <= MAX_TAGS ? view.labels : [];
    return [
      { text: "Recoater", kind: "caption", at: from.clone().lerp(to, 0.5) },
      ...labels.map(({ id, x, y }): Tag => {
        const at = new Vector3(x * mmPerPx, (height - y) * mmPerPx, view!.exposedLayer * layerMm);
        return { text: String(id), kind: "part", at };
      }),
      ...largestOfEachKind(view?.frame?.findings ?? []).map(
        ({ kind, box: [[minX, minY], [maxX, maxY]] }): Tag => {
          // Behind the finding, unless it reaches past the parts and so perhaps out of sight.
          const y = Math.max(minY, Math.min(maxY, back));
          const at = new Vector3((minX + maxX) / 2, y, view!.exposedLayer * layerMm);
          return { text: KINDS[kind], kind: "flag", at };
        },
      ),
    ];
  }, [job, view, layerMm, from, to, back]);

  const onTop = view?.top.flatMap(({ shapes }) => entriesOf(shapes).map(([material]) => material)) ?? [];

  if (!hasWebGl) {
    return (
      <section className="stack">
        <Notice title="No 3D view">
          This browser has WebGL 2 turned off. The rest of the page works without it.
        </Notice>
        {children}
      </section>
    );
  }
  return (
    <section className="stack" aria-label="3D view" aria-busy={isBehind}>
      <Canvas
        frameloop="demand"
        orthographic
        flat
        camera={CAMERA}
        gl={{ alpha: false, powerPreference: "default" }}
      >
        <color attach="background" args={["#12161b"]} />
        <Orbit box={box} reset={frame} />
        <Plate area={plateOf(job)} />
        <Arrow from={from} to={to} />
        {job.recoatDirection.length === 1 && <Arrow from={to} to={from} />}
        {view && <CutStack job={job} solids={solids} view={view} hidden={hidden} layerMm={layerMm} />}
        <PinTags tags={tags} holder={holder} />
        <RedrawOnRestore />
      </Canvas>
      <div className="tags" ref={holder} aria-hidden>
        {tags.map(({ text, kind }) => (
          <span key={text} className={kind}>
            {text}
          </span>
        ))}
      </div>
      {children}
      <div className="tools">
        <Legend
          job={job}
          present={new Set([...solids.present, ...onTop])}
          hidden={hidden}
          onChange={setHidden}
        />
        <select
          aria-label="Height exaggeration"
          value={chosen ?? ""}
          onChange={({ target }) => setChosen(Number(target.value) || undefined)}
        >
          <option value="">{heightLabel(automatic)} (auto)</option>
          {EXAGGERATIONS.map((times) => (
            <option key={times} value={times}>
              {heightLabel(times)}
            </option>
          ))}
        </select>
        <button onClick={() => setFrame({ wholePlate: false })}>Fit parts</button>
        <button onClick={() => setFrame({ wholePlate: true })}>Fit plate</button>
      </div>
    </section>
  );
}

function heightLabel(times: number): string {
  return times === 1 ? "True height" : `Height ×${times}`;
}
