import {
  type CSSProperties,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { IconButton } from "../icon.tsx";
import { centreAfter, type PictureSize, type ZoomWindow, zoomWindowOf, type Zoom, zoomBy } from "./zoom.ts";

const SCALES_MM = [500, 200, 100, 50, 20, 10, 5, 2, 1, 0.5, 0.2];
/** A press that moves no further than this is a click. */
const CLICK_PX = 4;

interface Props extends PictureSize {
  /** The picture is one of these. With neither, only the overlays are drawn. */
  url?: string;
  bitmap?: ImageBitmap;
  mmPerPx: number;
  /** The picture is in perspective, so its scale is only a mean. */
  isOblique?: boolean;
  label: string;
  /** Given together, these keep the zoom outside. */
  zoom?: Zoom;
  onZoom?(zoom: Zoom | undefined): void;
  /** A click, in the picture's pixels. */
  onPick?(x: number, y: number): void;
  /** Draws SVG over the picture, in its pixels. */
  children?(window: ZoomWindow): ReactNode;
}

/** A picture that fills its parent, with a scale. The wheel or a pinch zooms it and a drag moves it. */
export function Zoomable(props: Props): ReactNode {
  const { url, bitmap, width, height, mmPerPx, isOblique, label, onPick, children } = props;
  const [ownZoom, setOwnZoom] = useState<Zoom>();
  const [zoom, setZoom] = props.onZoom ? [props.zoom, props.onZoom] : [ownZoom, setOwnZoom];
  const holder = useRef<HTMLDivElement>(null);
  const svg = useRef<SVGSVGElement>(null);
  const press = useRef<{ x: number; y: number; from: ZoomWindow }>(null);
  const fingers = useRef(new Map<number, { clientX: number; clientY: number }>());
  const [screen, setScreen] = useState<PictureSize>({ width: 400, height: 400 });
  const picture = { width, height };
  const seen = zoomWindowOf(picture, screen, zoom);
  const scaleMm = SCALES_MM.find((mm) => mm <= (seen.width * mmPerPx) / 4) ?? 0.1;

  const fromMiddle = ({ clientX, clientY }: { clientX: number; clientY: number }): [number, number] => {
    const box = holder.current!.getBoundingClientRect();
    return [clientX - box.x - box.width / 2, clientY - box.y - box.height / 2];
  };
  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    setZoom(zoomBy(picture, screen, zoom, 2 ** (-event.deltaY / 300), fromMiddle(event)));
  });
  useEffect(() => {
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width * contentRect.height > 0)
        setScreen({ width: contentRect.width, height: contentRect.height });
    });
    const ended = new AbortController();
    sizes.observe(holder.current!);
    // React's own wheel listener is passive, and could not keep the page from scrolling.
    svg.current!.addEventListener("wheel", (event) => onWheel(event), {
      passive: false,
      signal: ended.signal,
    });
    return () => {
      sizes.disconnect();
      ended.abort();
    };
  }, []);

  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    fingers.current.set(event.pointerId, event);
    press.current = fingers.current.size > 1 ? null : { x: event.clientX, y: event.clientY, from: seen };
  };
  const onPointerMove = ({ pointerId, clientX, clientY }: PointerEvent): void => {
    const before = fingers.current.get(pointerId);
    const other = [...fingers.current.values()].find((finger) => finger !== before);
    if (before) fingers.current.set(pointerId, { clientX, clientY });
    if (before && other) {
      const [was, is] = [before, { clientX, clientY }].map((at) =>
        Math.hypot(at.clientX - other.clientX, at.clientY - other.clientY),
      );
      setZoom(zoomBy(picture, screen, zoom, is / Math.max(1, was), fromMiddle(other)));
    }
    if (!press.current || !zoom) return;
    const { x, y, from } = press.current;
    setZoom([...centreAfter(picture, from, [x - clientX, y - clientY]), zoom[2]]);
  };
  const onPointerUp = (event: PointerEvent): void => {
    if (
      !press.current ||
      Math.hypot(event.clientX - press.current.x, event.clientY - press.current.y) > CLICK_PX
    )
      return;
    const [x, y] = centreAfter(picture, seen, fromMiddle(event));
    onPick?.(x * width, y * height);
  };

  return (
    <div ref={holder} className="zoomable" data-zoomed={zoom !== undefined}>
      <div className="picture" style={placeOf(picture, seen)}>
        {url && <img src={url} alt="" />}
        {bitmap && <Bitmap bitmap={bitmap} />}
      </div>
      <svg
        ref={svg}
        viewBox={`${seen.left} ${seen.top} ${seen.width} ${seen.height}`}
        role="img"
        aria-label={label}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onLostPointerCapture={({ pointerId }) => {
          fingers.current.delete(pointerId);
          press.current = null;
        }}
      >
        {children?.(seen)}
      </svg>
      <span className="scale" style={{ width: scaleMm / mmPerPx / seen.unit }}>
        {isOblique && "≈ "}
        {scaleMm} mm
      </span>
      <div className="zoom-buttons">
        {zoom && (
          <button title="Show the whole picture" onClick={() => setZoom(undefined)}>
            Fit
          </button>
        )}
        <IconButton
          icon="out"
          label="Zoom out"
          disabled={!zoom}
          onClick={() => setZoom(zoomBy(picture, screen, zoom, 0.5))}
        />
        <IconButton icon="in" label="Zoom in" onClick={() => setZoom(zoomBy(picture, screen, zoom, 2))} />
      </div>
    </div>
  );
}

function placeOf({ width, height }: PictureSize, { left, top, unit }: ZoomWindow): CSSProperties {
  const imageRendering = unit < 0.25 ? "pixelated" : "auto";
  return { left: -left / unit, top: -top / unit, width: width / unit, height: height / unit, imageRendering };
}

function Bitmap({ bitmap }: { bitmap: ImageBitmap }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    // Reading often keeps the canvas off the graphics card, for which it would have to queue behind the 3D view.
    canvas.current!.getContext("2d", { alpha: false, willReadFrequently: true })!.drawImage(bitmap, 0, 0);
  }, [bitmap]);
  return <canvas ref={canvas} width={bitmap.width} height={bitmap.height} />;
}
