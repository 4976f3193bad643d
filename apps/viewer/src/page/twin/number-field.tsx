import { type ComponentProps, type ReactNode, useId, useRef, useState } from "react";

type InputProps = Omit<ComponentProps<"input">, "value" | "onChange">;

interface Props extends InputProps {
  label: string;
  value: number | undefined;
  /** Hears of each valid number as it is typed, and of an emptied field that is not required. */
  onChange(value: number | undefined): void;
}

/** An entry that is not valid stays in the field with the rule that it breaks, and its form cannot be sent. */
export function NumberField({ label, value, onChange, ...input }: Props): ReactNode {
  const [entry, setEntry] = useState<{ text: string; problem: string }>();
  const beforeTyping = useRef(value);
  const hint = useId();
  const read = (field: HTMLInputElement): void => {
    field.setCustomValidity("");
    const problem = field.validity.valid ? "" : ruleOf(input);
    field.setCustomValidity(problem);
    if (!entry) beforeTyping.current = value;
    setEntry({ text: field.value, problem });
    // Typing 15 passes through 1, and that earlier value must not be kept.
    onChange(problem ? beforeTyping.current : field.value === "" ? undefined : field.valueAsNumber);
  };
  return (
    <div className="field">
      <label className="field" title={input.title}>
        {label}
        <input
          type="number"
          step="any"
          {...input}
          value={entry?.text ?? value ?? ""}
          aria-describedby={hint}
          onChange={({ target }) => read(target)}
          // Text that is no number reads as an empty value, so React reports no change for it.
          onInput={({ currentTarget }) => currentTarget.value === "" && read(currentTarget)}
          onBlur={() => entry?.problem || setEntry(undefined)}
        />
      </label>
      {entry?.problem && (
        <small id={hint} className="error">
          {entry.problem}
        </small>
      )}
    </div>
  );
}

function ruleOf({ min, max, step }: InputProps): string {
  const range = min === undefined ? "" : max === undefined ? ` of ${min} or more` : ` from ${min} to ${max}`;
  return `Enter ${step === 1 ? "a whole number" : "a number"}${range}.`;
}
