import type { Guide as Book, GuideEntry, LabelledFrame } from "@bedtwin/drills";
import type { Grid } from "@bedtwin/scene";
import { type ReactNode, useState } from "react";
import { clamp } from "../clamp.ts";
import { PHASES } from "../words.ts";
import { Bed, Outline } from "./bed.tsx";
import { Fetched } from "./fetched.tsx";
import "./index.css";
import { signName } from "./words.ts";

/** The illustrated guide. Its one segment of path names the entry that is open. */
export function GuideView({ path: [id] }: { path: string[] }): ReactNode {
  return (
    <Fetched path="drills/guide" waiting="Drawing the examples…">
      {(book: Book) => <Pages book={book} id={id} />}
    </Fetched>
  );
}

function Pages({ book, id }: { book: Book; id?: string }): ReactNode {
  const [showsTruth, setShowsTruth] = useState(false);
  const open = book.entries.find((entry) => entry.id === id) ?? book.entries[0];
  const { still, names } = open;
  return (
    <div className="drill-guide">
      <nav aria-label="Defects">
        {book.entries.map((entry) => (
          <a key={entry.id} href={`#/guide/${entry.id}`} aria-current={entry === open ? "page" : undefined}>
            <Thumbnail still={entry.still} grid={book.grid} />
            {titleOf(entry)}
          </a>
        ))}
      </nav>
      <Bed
        key={open.id}
        bed={book}
        frame={still}
        title={PHASES[still.phase]}
        note="Simulated"
        showsPlan={open.sign === "deviation" || open.id === "nothing-after-exposure"}
        defects={showsTruth ? still.defects : []}
      />
      <article>
        <h2>{titleOf(open)}</h2>
        <h3>How it looks</h3>
        <p>{open.look}</p>
        {still.defects.length > 0 && <Outline of="defect" isOn={showsTruth} onChange={setShowsTruth} />}
        <h3>Its cause</h3>
        <p>{open.cause}</p>
        <h3>What to do</h3>
        <p>{open.remedy}</p>
        {names.length > 0 && <h3>Also known as</h3>}
        {names.map(({ name, source }) => (
          <p key={name}>
            {name} {source && <span className="muted">in {source}</span>}
          </p>
        ))}
      </article>
    </div>
  );
}

function titleOf({ sign, still, variant }: GuideEntry): string {
  return sign === "nothing" ? `Healthy, ${variant ?? PHASES[still.phase].toLowerCase()}` : signName(sign);
}

/** A defect would be lost in the whole bed at this size, so it is shown close up. */
function Thumbnail({
  still: { url, defects },
  grid: { width, height },
}: {
  still: LabelledFrame;
  grid: Grid;
}): ReactNode {
  const side = defects.length > 0 ? width / 4 : width;
  const corner = defects[0]?.at.map((px) => clamp(px - side / 2, 0, width - side)) ?? [0, 0];
  return (
    <svg viewBox={[...corner, side, side].join(" ")} aria-hidden>
      <image href={url} width={width} height={height} />
    </svg>
  );
}
