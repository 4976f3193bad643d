import type { Job } from "@bedtwin/monitor";
import type { ReactNode } from "react";
import type { Material } from "../../server/api.ts";
import { entriesOf } from "../words.ts";
import { MATERIALS } from "./materials.ts";
import { GRID_MM } from "./plate.tsx";

interface Props {
  job: Job;
  present: ReadonlySet<Material>;
  hidden: ReadonlySet<Material>;
  onChange(hidden: ReadonlySet<Material>): void;
}

/** Each entry also hides its material, which is how to see faults inside a part. */
export function Legend({ job, present, hidden, onChange }: Props): ReactNode {
  const hasPlan = job.parts.length > 0;
  const always: Material[] = hasPlan ? ["matching", "missing", "extra"] : ["matching"];
  const toggle = (material: Material): void => {
    const next = new Set(hidden);
    if (!next.delete(material)) next.add(material);
    onChange(next);
  };
  return (
    <div className="legend" role="group" aria-label="Legend">
      {entriesOf(MATERIALS)
        .filter(([material]) => always.includes(material) || present.has(material))
        .map(([material, { name, colour, meaning }]) => (
          <label
            key={material}
            title={`${hasPlan ? meaning : "This build has no reference"}. Click to hide or show.`}
          >
            <input
              type="checkbox"
              checked={!hidden.has(material)}
              style={{ color: colour }}
              onChange={() => toggle(material)}
            />
            {material === "matching" && !hasPlan ? "Metal seen" : name}
          </label>
        ))}
      <span>Grid {GRID_MM} mm</span>
    </div>
  );
}
