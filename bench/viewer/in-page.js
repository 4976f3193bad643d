// What the viewer's benchmark runs inside a page. It is JavaScript because the browser is handed this very file.

export const nextFrame = () => new Promise(requestAnimationFrame);

/** Waits until the graphics card, or what stands in for one, has drawn all that it was asked to. */
function finish() {
  const gl = /** @type {WebGL2RenderingContext} */ (
    /** @type {HTMLCanvasElement} */ (document.querySelector("canvas[data-engine]")).getContext("webgl2")
  );
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
}

/** @type {(selector: string) => Promise<void>} */
export function appears(selector) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => check());
    const check = () => document.querySelector(selector) && (observer.disconnect(), resolve());
    observer.observe(document, { subtree: true, childList: true, attributes: true });
    check();
  });
}

/** Until a layer is on the screen, as a frame and in the 3D view. @type {(layer: number) => Promise<void>} */
export async function shows(layer) {
  await appears(`figure [aria-label^="Layer ${layer.toLocaleString("en")}, after"]`);
  await appears(`canvas[aria-label="The build up to layer ${layer}"]`);
  finish();
  await nextFrame();
}

/** @type {(layer: number) => Promise<number>} */
export async function slideMs(layer) {
  const slider = /** @type {HTMLInputElement} */ (document.querySelector(".scrubber"));
  const startMs = performance.now();
  slider.valueAsNumber = layer;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  await shows(layer);
  return performance.now() - startMs;
}

/** One frame of a drag that is under way, with the pointer at `clientX`. @type {(clientX: number) => Promise<number>} */
export async function turnMs(clientX) {
  await nextFrame();
  const startMs = performance.now();
  const move = { clientX, clientY: 300, pointerId: 1, pointerType: "mouse", bubbles: true };
  document.querySelector("canvas[data-engine]")?.dispatchEvent(new PointerEvent("pointermove", move));
  await nextFrame();
  finish();
  return performance.now() - startMs;
}

const ownFetch = fetch;
let release = () => {};

/** Holds the page's requests, without their time limits, so that it costs nothing while another is measured. */
export function hold() {
  const released = new Promise((resolve) => (release = () => resolve(undefined)));
  globalThis.fetch = (address, init) => released.then(() => ownFetch(address, { ...init, signal: null }));
}

export function resume() {
  globalThis.fetch = ownFetch;
  release();
}
