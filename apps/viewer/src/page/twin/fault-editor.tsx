import { type ReactNode, useState } from "react";
import type { FaultField, FaultForm } from "../../server/twin/api.ts";
import { titleOf } from "../words.ts";
import { labelOf } from "./fault-text.ts";
import { NumberField } from "./number-field.tsx";

type Value = number | string | (number | undefined)[] | undefined;
type Part = { id: number; name: string };

interface Props {
  forms: FaultForm[];
  parts: Part[];
  /** The button's text. */
  verb: string;
  disabled?: boolean;
  /** Without `layerCount`, the fault lasts to the end. */
  onSubmit(fault: { kind: string }, layerCount?: number): void;
  /** Fields about when the fault starts. */
  children?: ReactNode;
}

export function FaultEditor({ forms, parts, verb, disabled, onSubmit, children }: Props): ReactNode {
  const formOf = (kind: string): FaultForm => forms.find((form) => form.kind === kind)!;
  const blank = (kind: string): { kind: string; layerCount?: number; values: Record<string, Value> } => ({
    kind,
    layerCount: formOf(kind).usualLayers,
    values: {},
  });
  const [fault, setFault] = useState(blank(forms[0].kind));
  const { kind, layerCount, values } = fault;
  const options = (isOfCamera: boolean): ReactNode =>
    forms
      .filter((form) => form.isOfCamera === isOfCamera)
      .map((form) => (
        <option key={form.kind} value={form.kind}>
          {titleOf(form.kind)}
        </option>
      ));
  return (
    <form
      className="fields"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit({ ...values, kind }, layerCount);
      }}
    >
      <label className="field wide">
        Kind
        <select value={kind} onChange={({ target }) => setFault(blank(target.value))}>
          <optgroup label="On the bed">{options(false)}</optgroup>
          <optgroup label="In the camera">{options(true)}</optgroup>
        </select>
      </label>
      {children}
      <NumberField
        key={kind}
        label="Lasts (layers)"
        placeholder="to the end"
        min={1}
        step={1}
        value={layerCount}
        onChange={(count) => setFault({ ...fault, layerCount: count })}
      />
      {formOf(kind).fields.map((field) => (
        <Field
          key={`${kind} ${field.name}`}
          field={field}
          parts={parts}
          value={values[field.name]}
          onChange={(value) => setFault({ ...fault, values: { ...values, [field.name]: value } })}
        />
      ))}
      <button className="primary wide" disabled={disabled}>
        {verb}
      </button>
    </form>
  );
}

interface FieldProps {
  field: FaultField;
  parts: Part[];
  value: Value;
  onChange(value: Value): void;
}

function Field({ field, parts, value, onChange }: FieldProps): ReactNode {
  const { name, type, description, min, max, choices } = field;
  const shared = { title: description, placeholder: "auto" };
  if (type === "point") {
    const point = (value ?? []) as (number | undefined)[];
    return ["x", "y"].map((axis, at) => (
      <NumberField
        {...shared}
        key={axis}
        label={`${axis} (mm)`}
        min={0}
        value={point[at]}
        onChange={(mm) => {
          const next = [point[0], point[1]].with(at, mm);
          onChange(next.every((each) => each === undefined) ? undefined : next);
        }}
        required={point[1 - at] !== undefined}
      />
    ));
  }
  if (type === "number" || type === "integer") {
    const limits = { min, max, step: type === "integer" ? 1 : "any" };
    return (
      <NumberField
        {...shared}
        {...limits}
        label={labelOf(name)}
        value={value as number}
        onChange={onChange}
      />
    );
  }
  const options = choices?.map((choice) => [choice, titleOf(choice)]) ?? parts.map(partOption);
  return (
    <label className="field" title={description}>
      {labelOf(name)}
      <select
        value={(value as string) ?? ""}
        onChange={({ target }) => onChange(options[target.selectedIndex - 1]?.[0])}
      >
        <option value="">auto</option>
        {options.map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

function partOption({ id, name }: Part): [number, string] {
  return [id, `${id} ${name}`];
}
