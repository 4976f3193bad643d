import { html } from "hono/html";

export { html };

/** Made by the `html` tag, which escapes every value that is not markup already. */
export type Markup = ReturnType<typeof html>;

type Cell = Markup | string | number;

/** A heading that ends in a space is set to the right, as numbers are. Rows beyond `most` are counted, not shown. */
export function table(headings: string[], rows: Cell[][], most = Infinity, rest = "are not shown"): Markup {
  const classes = headings.map((heading) => (heading.endsWith(" ") ? "figure" : "words"));
  const head = headings.map((heading, at) => html`<th class="${classes[at]}">${heading.trim()}</th>`);
  const body = rows.slice(0, most).map(
    (row) =>
      html`<tr>
        ${row.map((cell, at) => html`<td class="${classes[at]}">${cell}</td>`)}
      </tr>`,
  );
  const more = rows.length > most ? html`<p class="note">${rows.length - most} more ${rest}.</p>` : "";
  return html`<table>
      <thead>
        <tr>
          ${head}
        </tr>
      </thead>
      <tbody>
        ${body}
      </tbody>
    </table>
    ${more}`;
}

export function dataUrl(format: "png" | "jpeg", bytes: Buffer): string {
  return `data:image/${format};base64,${bytes.toString("base64")}`;
}
