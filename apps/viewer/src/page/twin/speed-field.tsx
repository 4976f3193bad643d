import type { ReactNode } from "react";
import { number } from "../words.ts";

const SPEEDS = [0.25, 1, 2, 4, 8];

interface Props {
  /** Null is as fast as it goes. */
  value: number | null;
  onChange(layersPerSecond: number | null): void;
}

export function SpeedField({ value, onChange }: Props): ReactNode {
  const speeds = [...new Set([...SPEEDS, value ?? SPEEDS[0]])].toSorted((a, b) => a - b);
  return (
    <label className="field">
      Speed
      <select value={value ?? ""} onChange={({ target }) => onChange(Number(target.value) || null)}>
        {speeds.map((speed) => (
          <option key={speed} value={speed}>
            {speed < 1
              ? `1 layer in ${number(1 / speed)} s`
              : `${number(speed)} ${speed < 1.5 ? "layer" : "layers"}/s`}
          </option>
        ))}
        <option value="">Full speed</option>
      </select>
    </label>
  );
}
