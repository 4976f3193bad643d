import type { ReactNode } from "react";
import type { BuildReview } from "../../server/review/api.ts";

interface Download {
  ending: string;
  label: string;
  holds: string;
  /** Why this build cannot be saved so. */
  obstacle?: string | false;
}

/** The last is the format's name in CVAT. */
const LABEL_FORMATS = [
  ["masks", "masks", "Segmentation mask 1.1"],
  ["coco", "COCO", "COCO 1.0"],
  ["yolo", "YOLO", "Ultralytics YOLO Segmentation"],
];

export function Downloads({ build: { id, layerUm, log, parts } }: { build: BuildReview }): ReactNode {
  const downloads: Download[] = [
    {
      ending: "html",
      label: "Report",
      holds: "The monitor's results and the reviews, as a page to print and sign.",
    },
    {
      ending: "csv",
      label: "Layers as CSV",
      holds: "Each part's measurements in each layer, its verdict and its review.",
      obstacle: parts.length === 0 && "No part is known, as the frames came without references.",
    },
    {
      ending: "incidents.csv",
      label: "Incidents as CSV",
      holds: "Each incident with its review, and the defects that were added.",
    },
    {
      ending: "tar",
      label: "Archive",
      holds: `This build's frames, results, reanalyses and reviews, with no keys or users. Open it with “bedtwin view build-${id}.tar”.`,
    },
    {
      ending: "nrrd",
      label: "Volume",
      holds:
        "The observed metal and its defects as NRRD, for ParaView and CT software. Metal is 100 and above.",
      obstacle: !layerUm && "The layers' thickness is unknown. Judge the frames again with --layer-um.",
    },
    ...LABEL_FORMATS.map(([format, name, inCvat]) => ({
      ending: `${format}.zip`,
      label: `Labels as ${name}`,
      holds: `The reviewed frames with their labels, in the layout that CVAT calls “${inCvat}”.`,
      obstacle: !log.some(({ undoable, layer }) => undoable && layer) && "No frame is reviewed yet.",
    })),
  ];
  return (
    <dl className="review-tab downloads">
      {downloads.map(({ ending, label, holds, obstacle }) => (
        <div key={ending}>
          <dt>
            {obstacle ? (
              <button disabled>{label}</button>
            ) : (
              <a className="button" href={`api/review/${id}/files/${ending}`}>
                {label}
              </a>
            )}
          </dt>
          <dd className="muted">
            {holds} {obstacle}
          </dd>
        </div>
      ))}
    </dl>
  );
}
