import type { Archive } from "./archive.ts";
import { readXml } from "./xml.ts";

/** What a mesh is for. A modifier only marks a region for a slicer's settings. */
export type Role = "material" | "support" | "negative" | "modifier";

export interface Volume {
  /** The first and last of its object's triangles. */
  first: number;
  last: number;
  role: Role;
}

/** What slicers say of their projects beside the model. Both maps go by the id of an object in the root part. */
export interface SlicerRoles {
  /** Bambu Studio and OrcaSlicer make each volume a component. */
  components: Map<string, { id: string; role: Role }[]>;
  /** PrusaSlicer puts all of an object's volumes in its one mesh. */
  volumes: Map<string, Volume[]>;
}

function roleOf(type: string): Role {
  if (/^(normal_part|ModelPart)$/.test(type)) return "material";
  return /^negative/i.test(type) ? "negative" : "modifier";
}

export function readSlicerRoles(archive: Archive): SlicerRoles {
  const roles: SlicerRoles = { components: new Map(), volumes: new Map() };
  for (const part of ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"]) {
    const bytes = archive.read(part);
    if (!bytes?.length) continue;
    let components: { id: string; role: Role }[] = [];
    let volumes: Volume[] = [];
    readXml(
      part,
      bytes,
      (name, { id = "", subtype = "normal_part", firstid, lastid, type, key, value = "" }) => {
        const volume = volumes.at(-1);
        if (name === "object") {
          if (!roles.components.has(id)) roles.components.set(id, []);
          if (!roles.volumes.has(id)) roles.volumes.set(id, []);
          [components, volumes] = [roles.components.get(id)!, roles.volumes.get(id)!];
        } else if (name === "part") {
          components.push({ id, role: roleOf(subtype) });
        } else if (name === "volume") {
          volumes.push({ first: Number(firstid), last: Number(lastid), role: "material" });
        } else if (name === "metadata" && type === "volume" && volume) {
          if (key === "volume_type") volume.role = roleOf(value);
          else if (key === "modifier" && value === "1" && volume.role === "material")
            volume.role = "modifier";
        }
      },
    );
  }
  return roles;
}
