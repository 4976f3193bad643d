import { type ReactNode, useState } from "react";
import type { TeachingRequest, TeachingSource, TeachingSources } from "../../server/teach/api.ts";
import { post } from "../data/request.ts";
import { useServer } from "../data/use-server.ts";
import { useTask } from "../data/use-task.ts";

type Kind = TeachingSource["kind"];

const KINDS: Record<Kind, [label: string, meaning: string]> = {
  reviews: [
    "Reviews",
    "It learns from each frame on which a reviewer confirmed, dismissed or drew something.",
  ],
  "healthy-build": [
    "A healthy build",
    "Whatever this build's frames show is learnt as normal, so choose one with no defect.",
  ],
  files: [
    "Files",
    "Frames without labels are learnt as healthy. Labels are masks, COCO or YOLO, as CVAT exports them.",
  ],
};

export function SourceForm({ isBusy }: { isBusy: boolean }): ReactNode {
  const { value: sources } = useServer<TeachingSources>("teach/sources");
  const [kind, setKind] = useState<Kind>("reviews");
  const starting = useTask();
  const isEmpty = {
    reviews: !sources?.reviewedFrames,
    "healthy-build": !sources?.builds.length,
    files: false,
  }[kind];
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        starting.run(async () => post("teach/start", await requestOf(kind, form)));
      }}
    >
      <div className="choice" role="group" aria-label="Learn from">
        {(Object.keys(KINDS) as Kind[]).map((each) => (
          <button key={each} type="button" aria-pressed={each === kind} onClick={() => setKind(each)}>
            {KINDS[each][0]}
          </button>
        ))}
      </div>
      <p className="muted">{KINDS[kind][1]}</p>
      {kind === "reviews" && sources && (
        <p>
          Reviewed frames in this store: {sources.reviewedFrames}. <a href="#/review">Review builds</a>
        </p>
      )}
      <div className="teach-fields">
        {kind === "healthy-build" && (
          <label>
            Build
            <select name="build" required>
              {sources?.builds.map(({ id, name }) => (
                <option key={id} value={id}>
                  #{id} {name}
                </option>
              ))}
            </select>
          </label>
        )}
        {kind === "files" && <FileFields />}
        <label>
          Steps
          <input name="steps" type="number" min={1} max={20_000} placeholder="The usual number" />
        </label>
      </div>
      <label className="row">
        <input name="campaign" type="checkbox" defaultChecked /> End with the quick campaign, to see what was
        forgotten
      </label>
      <div className="row">
        <button disabled={isBusy || starting.busy || isEmpty}>Teach</button>
        <span className="muted">
          It takes a few minutes, and nothing changes until you switch to the new model.
        </span>
      </div>
      {starting.error && (
        <p className="error" role="alert">
          {starting.error}
        </p>
      )}
    </form>
  );
}

function FileFields(): ReactNode {
  return (
    <>
      <label>
        Frames, or one zip
        <input name="frames" type="file" multiple required />
      </label>
      <label>
        Labels, if they lie apart
        <input name="labels" type="file" multiple />
      </label>
      <label>
        Taken after
        <select name="phase">
          <option value="">As their names say</option>
          <option value="recoat">The recoat</option>
          <option value="exposure">The exposure</option>
        </select>
      </label>
      <label>
        Recoater travels along
        <select name="recoatAxis">
          <option value="">Not stated</option>
          <option value="x">The picture's rows</option>
          <option value="y">The picture's columns</option>
        </select>
      </label>
      <label>
        Bed width in mm
        <input name="bedMm" type="number" min={1} max={2000} step="any" />
      </label>
      <label>
        Corners, if the chamber shows
        <input name="corners" placeholder="x,y of each, clockwise from top left" />
      </label>
      <label>
        Classes
        <input name="classes" placeholder="Scratch=streak, Glare=background" />
      </label>
    </>
  );
}

async function requestOf(kind: Kind, form: FormData): Promise<TeachingRequest> {
  const text = <Value extends string>(name: string): Value | undefined =>
    (form.get(name) as Value | null) || undefined;
  const figure = (name: string): number | undefined => (text(name) ? Number(text(name)) : undefined);
  const upload = async (name: string): Promise<string[]> => {
    const keys: string[] = [];
    for (const file of (form.getAll(name) as File[]).filter((each) => each.name !== ""))
      keys.push((await post<{ key: string }>(`twin/files?name=${encodeURIComponent(file.name)}`, file)).key);
    return keys;
  };
  const common = { steps: figure("steps"), campaign: form.has("campaign") };
  if (kind === "reviews") return { ...common, source: { kind } };
  if (kind === "healthy-build") return { ...common, source: { kind, build: figure("build")! } };
  const source: TeachingSource = {
    kind,
    frames: await upload("frames"),
    labels: await upload("labels"),
    classes: text("classes"),
    phase: text("phase"),
    recoatAxis: text("recoatAxis"),
    bedMm: figure("bedMm"),
    corners: text("corners")
      ?.trim()
      .split(/[\s,;]+/)
      .map(Number),
  };
  return { ...common, source };
}
