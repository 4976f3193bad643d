import { html, raw } from "hono/html";
import { STYLE } from "./style.ts";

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

export function definitions(pairs: (Markup | string)[][]): Markup {
  return html`<dl>
    ${pairs.map(
      ([name, value]) =>
        html`<dt>${name}</dt>
          <dd>${value}</dd>`,
    )}
  </dl>`;
}

/** By class in the style sheet. */
export function legend(names: Record<string, string>): Markup {
  const entries = Object.entries(names).map(([style, name]) => {
    const path = ["measured", "reference", "limit"].includes(style) ? "M4 10H52" : "M2 2H54V18H2z";
    return html`<span
      ><svg viewBox="0 0 56 20"><path class="${style}" d="${path}" /></svg>${name}</span
    >`;
  });
  return html`<p class="legend">${entries}</p>`;
}

/** One HTML page that needs no script and fetches nothing. `style` is trusted. */
export async function wholePage(title: string, body: Markup, style: string): Promise<string> {
  const page = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; img-src data:; style-src 'unsafe-inline'"
        />
        <title>${title}</title>
        ${raw(`<style>${STYLE}${style}</style>`)}
      </head>
      <body>
        ${body}
      </body>
    </html>`;
  return String(await page).replaceAll(/\n\s+/g, "\n");
}
