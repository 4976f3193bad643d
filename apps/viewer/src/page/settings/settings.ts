import type { Phase } from "@bedtwin/scene";
import type { StackMode } from "../../server/api.ts";
import type { Zoom } from "../frame/zoom.ts";

/** Degrees round and down from the zenith, screen pixels to the millimetre, and the point that is looked at. */
export type ViewPose = [azimuth: number, tilt: number, scale: number, x: number, y: number, z: number];

/** All that the user has chosen about the view of a build. What is absent has its default. */
export interface ViewSettings {
  /** Without one, the newest layer is followed. */
  layer?: number;
  /** Without one, the frame with the more severe verdict is shown. */
  phase?: Phase;
  attempt?: number;
  lamp?: number;
  raw?: boolean;
  /** The share of the frame's width, from the left, that shows the picture and not the reference. */
  wipe?: number;
  zoom?: Zoom;
  mode?: StackMode;
  /** The part that the charts follow. */
  part?: number;
  isolate?: boolean;
  /** The axis along which the stack is cut from the side, and where, in millimetres. */
  cut?: "x" | "y";
  at?: number;
  /** How many times taller the stack is drawn than it is. */
  height?: number;
  /** Without one, the camera frames the parts or, with `plate`, the whole plate. */
  camera?: ViewPose;
  plate?: boolean;
  truth?: boolean;
  /** The id of a build to show beside this one, or `latest` for its newest peer. */
  beside?: string;
  /** Layers a second, when playing. */
  speed?: number;
  /** The materials, overlays and panels that are turned off. */
  hide?: string[];
}

export type ChangeSettings = (changes: ViewSettings) => void;

/** What a view needs to show the settings and to change them. */
export interface SettingsControls {
  settings: ViewSettings;
  change: ChangeSettings;
}

type Reader<T> = (text: string) => T | undefined;

const within =
  (min: number, max = 1e6): Reader<number> =>
  (text) =>
    text !== "" && Number(text) >= min && Number(text) <= max ? Number(text) : undefined;
const counted: Reader<number> = (text) => (/^\d+$/.test(text) ? within(1)(text) : undefined);
const flag: Reader<boolean> = (text) => text === "1" || text === "true" || undefined;

function oneOf<T extends string>(...choices: T[]): Reader<T> {
  return (text) => choices.find((choice) => choice === text);
}

function tuple<T extends number[]>(...readers: Reader<number>[]): Reader<T> {
  return (text) => {
    const values = readers.map((read, at) => read(text.split(",")[at] ?? ""));
    return values.includes(undefined) ? undefined : (values as T);
  };
}

const anywhere = within(-1e6);
const READERS: { [Name in keyof ViewSettings]-?: Reader<ViewSettings[Name]> } = {
  layer: counted,
  phase: oneOf("recoat", "exposure"),
  attempt: counted,
  lamp: counted,
  raw: flag,
  wipe: within(0, 1),
  zoom: tuple<Zoom>(within(0, 1), within(0, 1), within(1, 1000)),
  mode: oneOf("difference", "observed", "reference"),
  part: counted,
  isolate: flag,
  cut: oneOf("x", "y"),
  at: within(0),
  height: within(1, 100),
  camera: tuple<ViewPose>(within(-180, 180), within(0, 90), within(0.01, 1000), anywhere, anywhere, anywhere),
  plate: flag,
  truth: flag,
  beside: (text) => (/^(\d+|latest)$/.test(text) ? text : undefined),
  speed: within(1, 1000),
  hide: (text) => text.split(",").filter((name) => /^[a-z]+$/.test(name)),
};

/** A value that makes no sense is left out, so that a mangled address still opens its build. */
export function parseViewSettings(query: URLSearchParams): ViewSettings {
  const values = Object.entries(READERS).map(([name, read]) => [name, read(query.get(name) ?? "")]);
  return Object.fromEntries(values.filter(([, value]) => isSet(value)));
}

/** As a URL's query, without the question mark. */
export function writeQuery(values: object): string {
  const text = (value: unknown): unknown =>
    typeof value === "string" ? value : Number(Number(value).toFixed(3));
  return Object.entries(values)
    .filter(([, value]) => isSet(value))
    .map(([name, value]) => `${name}=${[value].flat().map(text).join(",")}`)
    .join("&");
}

export function isShown({ hide = [] }: ViewSettings, name: string): boolean {
  return !hide.includes(name);
}

export function toggleShown({ settings: { hide = [] }, change }: SettingsControls, name: string): void {
  change({ hide: hide.includes(name) ? hide.filter((each) => each !== name) : [...hide, name] });
}

function isSet(value: unknown): boolean {
  return value !== false && String(value ?? "") !== "";
}
