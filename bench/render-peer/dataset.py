"""The peer of the dataset benchmark: from the states of a bed to labelled samples on disk, in NumPy and OpenCV.

Usage: dataset.py FOLDER OUT COUNT WORKERS. It goes round the states in FOLDER, which it is given ready made, and takes
bedtwin's steps: draw the frame, judge which defects show, carry five masks into the frame, measure each object,
encode six PNG files and write them with the chamber's mask and a line of an index.
Each object is worked on only within its box.
"""

import json
import multiprocessing
import sys
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import render
from render import FRAME, H, W, f32, load, mm_per_px

IGNORE, HEIGHT_ZERO = 255, 0x8000
FOLDERS = "images", "masks", "instances", "parts", "references", "heights"
CHAMBER_PNG = cv2.imencode(".png", render.chamber)[1]
AROUND = np.ones((7, 7), np.uint8)

cv2.setNumThreads(1)
out, count, workers = Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])
states = json.loads((render.folder / "states.json").read_text())
noise = np.hypot(render.look["powder"]["grain"], render.look["sensor"]["shotNoise"] / render.look["powder"]["grey"])

# Labels run on over the apron as the picture does, and beyond it are 0.
lens = load("lens", f32, (*FRAME, 2))
apron = render.look["chamber"]["apronMm"] / mm_per_px
on_bed = np.clip(lens, 0, (W - 1, H - 1)).astype(f32)
on_bed[np.abs(on_bed - lens).max(axis=2) > apron] = -9
nearest = np.rint(on_bed).astype(np.int16)
seen_rows, seen_columns = nearest[..., 1], nearest[..., 0]


def reach(places, size, axis):
    """For each row or column of the bed, the first and last of the frame's that could show it or one beyond it."""
    least, most = np.where(places < 0, size, places).min(axis=axis), places.max(axis=axis)
    steps = np.arange(size)[:, None]
    return (most >= steps).argmax(axis=1), len(least) - (least[::-1] <= steps).argmax(axis=1)


(tops, bottoms), (lefts, rights) = reach(seen_rows, H, 1), reach(seen_columns, W, 0)
WHOLE = np.s_[tops[0] : bottoms[-1], lefts[0] : rights[-1]]


@cache
def state_of(number):
    """Held in memory, as a generator would have it from its own simulation."""
    render.set_surface(number)
    surface = render.material, render.soot, render.height, render.specks, render.speck_shares
    return surface, load(f"{number}-objects", np.uint8, (H, W)), load(f"{number}-reference", np.uint8, (H, W))


def project(image, background=0):
    frame = np.full(FRAME, background, image.dtype)
    cv2.remap(image, nearest[WHOLE], None, cv2.INTER_NEAREST, frame[WHOLE], cv2.BORDER_CONSTANT, background)
    return frame


def stands_out(mask, brightness):
    inside = cv2.erode(mask, AROUND[:2, :2])
    ring = brightness[cv2.dilate(mask, AROUND) > mask]
    background = np.median(ring[:: 1 + ring.size // 500]) if ring.size else 1
    difference = cv2.mean(cv2.absdiff(brightness, float(background)), mask)[0]
    return bool(inside.any() and difference >= max(0.03 * background, 6 * noise / np.sqrt(cv2.countNonZero(mask))))


def sample(number):
    state = number % len(states)
    surface, on_grid, reference = state_of(state)
    render.material, render.soot, render.height, render.specks, render.speck_shares = surface
    image = render.photograph()
    brightness = render.reflectance.reshape(H, W)

    instances = project(on_grid)
    classes, parts, objects = np.zeros(256, np.uint8), np.zeros(256, np.uint8), []
    for id, (kind, part, (left, top, right, bottom)) in enumerate(states[state], 1):
        near = np.s_[max(0, top - 3) : bottom + 4, max(0, left - 3) : right + 4]
        mask = cv2.compare(on_grid[near], id, cv2.CMP_EQ)
        visible = kind <= 2 or stands_out(mask, brightness[near])
        classes[id], parts[id] = kind if visible else IGNORE, part if kind == 1 else 0
        moments = cv2.moments(mask, True)
        shown = cv2.compare(instances[tops[top] : bottoms[bottom], lefts[left] : rights[right]], id, cv2.CMP_EQ)
        x, y, across, down = cv2.boundingRect(shown)
        objects.append({
            "class": kind,
            "visible": visible,
            "box": [int(lefts[left]) + x, int(tops[top]) + y, across, down],
            "areaPx": cv2.countNonZero(shown),
            "areaMm2": moments["m00"] * mm_per_px**2,
            "centre": [moments[name] / max(1, moments["m00"]) for name in ("m10", "m01")],
        })
    heights = project(cv2.add(render.height.reshape(H, W), HEIGHT_ZERO, dtype=cv2.CV_16U), HEIGHT_ZERO)
    pictures = image, cv2.LUT(instances, classes), instances, cv2.LUT(instances, parts), project(reference), heights
    # OpenCV's defaults, run-length deflate at level 1, are its quickest way to compress a PNG.
    for folder, picture in zip(FOLDERS, pictures):
        cv2.imencode(".png", picture)[1].tofile(out / folder / f"{number}.png")
    CHAMBER_PNG.tofile(out / "chamber" / f"{number}.png")
    return json.dumps({"file": f"images/{number}.png", "objects": objects})


if __name__ == "__main__":
    for folder in (*FOLDERS, "chamber"):
        (out / folder).mkdir(parents=True)
    with multiprocessing.Pool(workers) as pool, open(out / "samples.jsonl", "w") as index:
        for line in pool.imap(sample, range(count), chunksize=8):
            print(line, file=index)
