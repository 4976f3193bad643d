import type { ReactNode } from "react";
import type { TeachingRecord, TeachingState } from "../../server/teach/api.ts";
import { post } from "../data/request.ts";
import { useTask } from "../data/use-task.ts";
import { when } from "../words.ts";
import { withFieldNames } from "./field-names.ts";

/** The taught models, each against the one that it started from, and then the shipped one. */
export function ModelList({ state: { models, inUse, givenModel } }: { state: TeachingState }): ReactNode {
  const switching = useTask();
  const heading = (title: string, name: string | null): ReactNode => (
    <header>
      <h3>{title}</h3>
      {name === inUse ? (
        <b>In use</b>
      ) : (
        <button disabled={switching.busy} onClick={() => switching.run(() => post("teach/switch", { name }))}>
          {name === null ? "Switch back" : `Switch to ${name}`}
        </button>
      )}
    </header>
  );
  return (
    <section>
      <h2>Models</h2>
      <p className="muted">
        The one in use judges this store's new builds, unless --model or a config names another. A monitor
        that is running keeps its model until it is started again.
        {givenModel &&
          ` This viewer was started with ${givenModel}, and uses that for its own builds and to teach from.`}
      </p>
      {switching.error && (
        <p className="error" role="alert">
          {switching.error}
        </p>
      )}
      {models.map(({ name, record }) => (
        <article key={name} aria-label={name}>
          {heading(name, name)}
          {record && <Scores record={record} />}
        </article>
      ))}
      <article aria-label="The shipped model">{heading("The shipped model", null)}</article>
    </section>
  );
}

function Scores({ record: { at, source, from, notes, tables } }: { record: TeachingRecord }): ReactNode {
  return (
    <>
      <p className="muted">
        {source}, on {when.format(new Date(at))}. The old model is {from}.
      </p>
      {tables.map(({ title, rows }) => (
        <table key={title}>
          <thead>
            <tr>
              <th>{title}</th>
              <th className="number">Old</th>
              <th className="number">New</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(([measure, old, taught]) => (
              <tr key={measure}>
                <td>{measure}</td>
                <td className="number">{old}</td>
                <td className="number">{taught}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ))}
      <p className="muted">{notes.map(withFieldNames).join(" ")}</p>
    </>
  );
}
