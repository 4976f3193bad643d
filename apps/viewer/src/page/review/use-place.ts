import { useEffect, useRef, useState } from "react";
import { onHashChange, routeOf } from "../route.ts";
import type { FrameChoice } from "./use-frame.ts";

/** With no frame, the incident's own. */
interface Place {
  incident?: number;
  frame?: FrameChoice;
}

/**
 * What is in view, which the address records for a reload or a link. The address only follows it: a change of address
 * is announced late, and a quick second key would act on the incident before.
 */
export function usePlace(): [Place, (place: Place) => void] {
  const [place, setPlace] = useState(placeInAddress);
  const isMounted = useRef(true);
  useEffect(() => {
    isMounted.current = true;
    const stop = onHashChange(() => setPlace(placeInAddress()));
    return () => {
      isMounted.current = false;
      stop();
    };
  }, []);
  const go = ({ incident, frame }: Place): void => {
    // An undo may be answered after the reviewer has left.
    if (!isMounted.current) return;
    setPlace({ incident, frame });
    const fields = Object.entries({ incident, ...frame }).filter(([, value]) => value !== undefined);
    const query = fields.map((field) => field.join("=")).join("&");
    try {
      history.replaceState(null, "", `${location.hash.split("?")[0]}?${query}`);
    } catch {
      // Safari and Firefox refuse to change the address as often as a held key asks.
    }
  };
  return [place, go];
}

function placeInAddress(): Place {
  const { query } = routeOf(location.hash);
  const [incident, layer, attempt] = ["incident", "layer", "attempt"].map(
    (name) => Number.parseInt(query.get(name) ?? "") || undefined,
  );
  const phase = query.get("phase") === "recoat" ? "recoat" : "exposure";
  return { incident, frame: layer ? { layer, phase, attempt } : undefined };
}
