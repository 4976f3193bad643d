import type { Phase } from "@bedtwin/scene";
import type { LayerView, Progress } from "../../server/api.ts";
import { request } from "./request.ts";
import { useLatest } from "./use-latest.ts";

export function useLayer(progress: Progress, layer: number, phase: Phase | undefined): LayerView | undefined {
  const query = new URLSearchParams(phase && { phase });
  // A layer that is not yet exposed can gain frames; the fragment makes a new key of it and is never sent.
  const version = layer > progress.lastExposedLayer ? `#${progress.cursor}` : "";
  return useLatest(layer > 0 ? `builds/${progress.id}/layers/${layer}?${query}${version}` : null, load);
}

async function load(path: string): Promise<LayerView> {
  const view = await request<LayerView>(path);
  if (view.frame?.picture) {
    // Decoded beforehand, the picture appears in the same paint as its findings.
    const image = new Image();
    image.src = view.frame.picture.url;
    await image.decode().catch(() => {});
  }
  return view;
}
