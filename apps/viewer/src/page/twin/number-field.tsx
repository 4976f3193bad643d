import { type ComponentProps, type ReactNode, useState } from "react";

type InputProps = Omit<ComponentProps<"input">, "value" | "onChange">;

interface Props extends InputProps {
  label: string;
  value: number | undefined;
  /** Hears of each valid number as it is typed, and of an emptied field. */
  onChange(value: number | undefined): void;
}

export function NumberField({ label, value, onChange, ...input }: Props): ReactNode {
  // What is half typed, such as "0." or a number out of range, stays in the field until it is left.
  const [typed, setTyped] = useState<string>();
  return (
    <label className="field" title={input.title}>
      {label}
      <input
        type="number"
        step="any"
        {...input}
        value={typed ?? value ?? ""}
        onChange={({ target }) => {
          setTyped(target.value);
          if (target.value === "") onChange(undefined);
          else if (target.validity.valid) onChange(target.valueAsNumber);
        }}
        onBlur={({ target }) => target.validity.valid && setTyped(undefined)}
      />
    </label>
  );
}
