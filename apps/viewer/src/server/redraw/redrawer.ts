import { createRequire } from "node:module";
import type { StoredPicture } from "@bedtwin/monitor";
import { BEDTWIN_VERSION, compareMoments, InputError, type Moment } from "@bedtwin/scene";
import type { BuildIndex } from "../build-index.ts";
import { OnDemandProcess } from "../on-demand-process.ts";
import { bedJpeg } from "../photo.ts";
import type { RedrawApi } from "./child.ts";

/** Draws the frames that a simulated build did not keep. */
export class Redrawer {
  readonly #child: OnDemandProcess<RedrawApi>;

  constructor(closed: AbortSignal) {
    this.#child = new OnDemandProcess(
      "replay",
      createRequire(import.meta.url).resolve("#redraw-child"),
      closed,
    );
  }

  /**
   * The nearest picture that was kept is drawn too, and must come out the same to the byte. A changed part file
   * would otherwise pass off a different build's frame as this one's.
   */
  async redraw(
    index: BuildIndex,
    scenario: object,
    moment: Moment,
    lamp: number,
    left?: AbortSignal,
  ): Promise<StoredPicture> {
    const { version } = scenario as { version?: string };
    if (version !== BEDTWIN_VERSION) {
      const maker = version ? `bedtwin ${version}` : "an earlier bedtwin";
      throw new InputError(
        "not-replayed",
        `That picture was not kept, and only ${maker}, which simulated the build, can draw it again.`,
      );
    }
    const kept = index.store.pictures.nearest(index.id, { ...moment, lamp });
    if (!kept) throw new InputError("not-replayed", "The build kept no picture to check a new one against.");
    return this.#child.run(async (call) => {
      const draw = async ({ layer, phase, attempt }: Moment): Promise<StoredPicture> => {
        const frames = await call.frames(JSON.stringify(scenario), { layer, phase, attempt });
        return { ...kept, ...frames[kept.lamp - 1], layer, phase, attempt, rectified: false };
      };
      const earlier = compareMoments(kept, moment) <= 0 && (await draw(kept));
      const picture = await draw(moment);
      const again = await bedJpeg(index, earlier || (await draw(kept)));
      if (again && Buffer.compare(again, kept.data) === 0) return picture;
      throw new InputError("not-replayed", "The scenario no longer gives this build's frames.");
    }, left);
  }
}
