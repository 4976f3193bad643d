import { checkLimit } from "../../limits.ts";
import type { Archive } from "../archive.ts";
import { broken } from "../errors.ts";
import { readXml } from "./xml.ts";

/** What a mesh is for. A modifier only marks a region for a slicer's settings. */
export type MeshRole = "material" | "support" | "solid-support" | "surface" | "negative" | "modifier";

export interface Volume {
  /** The first and last of its object's triangles. */
  first: number;
  last: number;
  role: MeshRole;
}

/** The roles of an object's components. */
export class ComponentRoles {
  readonly #inOrder: { id: string; role: MeshRole }[] = [];
  readonly #byId = new Map<string, MeshRole>();

  add(id: string, role: MeshRole): void {
    this.#inOrder.push({ id, role });
    if (!this.#byId.has(id)) this.#byId.set(id, role);
  }

  /** One mesh may serve as two volumes of an object, so the order counts before the id. */
  of(id: string, index: number): MeshRole | undefined {
    return this.#inOrder[index]?.id === id ? this.#inOrder[index].role : this.#byId.get(id);
  }
}

/** What slicers say of their projects beside the model. Both maps go by the id of an object in the root part. */
export interface SlicerRoles {
  /** Bambu Studio and OrcaSlicer make each volume a component. */
  components: Map<string, ComponentRoles>;
  /** PrusaSlicer puts all of an object's volumes in its one mesh. */
  volumes: Map<string, Volume[]>;
}

function roleOf(type: string): MeshRole {
  if (/^(normal_part|ModelPart)$/.test(type)) return "material";
  return /^negative/i.test(type) ? "negative" : "modifier";
}

export function readSlicerRoles(archive: Archive): SlicerRoles {
  const roles: SlicerRoles = { components: new Map(), volumes: new Map() };
  for (const part of ["Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"]) {
    const bytes = archive.read(part);
    if (!bytes?.length) continue;
    let components = new ComponentRoles();
    let volumes: Volume[] = [];
    let count = 0;
    readXml(
      part,
      bytes,
      (name, { id = "", subtype = "normal_part", firstid, lastid, type, key, value = "" }) => {
        const volume = volumes.at(-1);
        if (["object", "part", "volume"].includes(name)) checkLimit("placed objects", ++count);
        if (name === "object") {
          if (!roles.components.has(id)) roles.components.set(id, new ComponentRoles());
          if (!roles.volumes.has(id)) roles.volumes.set(id, []);
          [components, volumes] = [roles.components.get(id)!, roles.volumes.get(id)!];
        } else if (name === "part") {
          components.add(id, roleOf(subtype));
        } else if (name === "volume") {
          if (!/^\d+ \d+$/.test(`${firstid} ${lastid}`))
            throw broken(`a volume in its part ${part} has no range of triangles`);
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
