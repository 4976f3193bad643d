// The page of one kind of settings file: a table of its fields, and one more for each field that has fields.
import { type JsonSchema, objectsOf, typeInWords } from "./json-schema.ts";
import { code, pageOf, pageStart, table } from "./markdown.ts";

export interface SettingsFile {
  title: string;
  introduction: string;
  schema: JsonSchema;
  /** Fields whose own fields are described elsewhere, as a link by the field's path. */
  links?: Record<string, string>;
}

interface Field {
  name: string;
  schema: JsonSchema;
  isRequired: boolean;
  /** The names of the forms that have it. */
  forms: string[];
}

export function settingsPage({ title, introduction, schema, links = {} }: SettingsFile): string {
  const blocks = [
    pageStart(title),
    `${introduction} It is a [settings file](../commands.md#settings-files).`,
  ];
  const anchors = new Map<string, string>();
  const sections = [{ path: "", objects: objectsOf(schema) }];

  /** Fields of the same shape share one section. */
  const linkTo = (path: string, objects: JsonSchema[]): string => {
    if (links[path] || objects.length === 0) return links[path];
    const shape = JSON.stringify(objects.map(({ properties }) => properties));
    if (!anchors.has(shape)) {
      anchors.set(shape, `#${path.toLowerCase().replaceAll(".", "")}`);
      sections.push({ path, objects });
    }
    return anchors.get(shape)!;
  };

  for (const { path, objects } of sections) {
    const forms = objects.map(nameOfForm);
    const hasForms = forms.length > 1;
    const rows = fieldsOf(objects).map((field) => {
      const link = linkTo(path ? `${path}.${field.name}` : field.name, objectsOf(field.schema));
      return [
        code(field.name),
        ...(hasForms ? [formsInWords(field.forms, forms)] : []),
        typeInWords(field.schema, `[fields](${link})`),
        field.isRequired ? "Required" : defaultInWords(field.schema),
        field.schema.description ?? "",
      ];
    });
    blocks.push(
      path && `## ${path}`,
      table(["Field", ...(hasForms ? ["For"] : []), "Type", "Default", "Meaning"], rows),
    );
  }
  return pageOf(blocks);
}

/** A field that several forms share is listed once, and so is the field whose value names the form. */
function fieldsOf(objects: JsonSchema[]): Field[] {
  const fields = new Map<string, Field>();
  for (const object of objects) {
    for (const [name, schema] of Object.entries(object.properties!)) {
      if (name === "$schema") continue;
      const isRequired = object.required?.includes(name) ?? false;
      const namesForm = schema.const !== undefined;
      const key = namesForm ? name : JSON.stringify([name, schema, isRequired]);
      const field = fields.get(key) ?? {
        name,
        schema: namesForm ? { enum: [] } : schema,
        isRequired,
        forms: [],
      };
      if (namesForm) field.schema.enum!.push(schema.const);
      field.forms.push(nameOfForm(object));
      fields.set(key, field);
    }
  }
  const isCommon = ({ forms }: Field): number => Number(forms.length > objects.length / 2);
  return [...fields.values()].toSorted((a, b) => isCommon(b) - isCommon(a));
}

/** The value that selects a form, such as a fault's `kind`, or else its first field. */
function nameOfForm({ properties = {} }: JsonSchema): string {
  const selector = Object.values(properties).find((field) => field.const !== undefined);
  return String(selector?.const ?? Object.keys(properties)[0]);
}

function formsInWords(some: string[], all: string[]): string {
  const others = all.filter((form) => !some.includes(form));
  if (others.length === 0) return "All";
  return others.length < some.length - 1
    ? `All but ${others.map(code).join(", ")}`
    : some.map(code).join(", ");
}

function defaultInWords({ default: value }: JsonSchema): string {
  return value === undefined || ["{}", "[]", '""'].includes(JSON.stringify(value)) ? "" : code(value);
}
