import { useCallback, useEffect, useState } from "react";
import { onHashChange, routeOf } from "../route.ts";
import { type ChangeSettings, type SettingsControls, parseViewSettings, writeQuery } from "./settings.ts";

/** Browsers refuse a page that rewrites its address many times a second. */
const WRITE_DELAY_MS = 300;

const fromAddress = (): { settings: SettingsControls["settings"]; isChanged: boolean } => ({
  settings: parseViewSettings(routeOf(location.hash).query),
  isChanged: false,
});

/** The view's settings, which come from the address and are kept in it. */
export function useSettings(buildId: number): SettingsControls {
  const [{ settings, isChanged }, setState] = useState(fromAddress);
  useEffect(() => onHashChange(() => setState(fromAddress)), []);
  useEffect(() => {
    if (!isChanged) return;
    const address = [`#/builds/${buildId}`, writeQuery(settings)].filter(Boolean).join("?");
    const timer = setTimeout(() => history.replaceState(null, "", address), WRITE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [buildId, settings, isChanged]);
  const change = useCallback<ChangeSettings>((changes) => {
    // An attempt belongs to one layer.
    const lapsed = "layer" in changes ? { attempt: undefined } : {};
    setState((old) => ({ settings: { ...old.settings, ...lapsed, ...changes }, isChanged: true }));
  }, []);
  return { settings, change };
}
