"""The peer of the render benchmark: bedtwin's steps from a surface to a finished frame, in NumPy and OpenCV.

Usage: render.py FOLDER FRAMES. Reads the scene there and writes `peer.bin`. Then, for each line of its input, it draws
FRAMES frames on that many threads and prints their median time in milliseconds.
Whatever does not change between frames is made beforehand, and each material is shaded only where it lies.
"""

import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np

POWDER, STALE, MELT, SUPPORT, RAISED, UNCOVERED, DEBRIS, PLATE, SCARRED = range(9)
# Hollows and heaps are shaded by their shape from this many micrometres.
SHADED_UM = 100
# Textures are cut from fields this much larger than they are needed.
SLACK = 256
f32 = np.float32

folder = Path(sys.argv[1])
scene = json.loads((folder / "scene.json").read_text())
look, beam, mm_per_px = scene["look"], scene["beam"], scene["grid"]["mmPerPx"]
H, W = scene["grid"]["height"], scene["grid"]["width"]
FRAME = scene["camera"]["heightPx"], scene["camera"]["widthPx"]
rng = np.random.Generator(np.random.SFC64(1))


def load(name, dtype, shape):
    return np.fromfile(folder / f"{name}.bin", dtype).reshape(shape)


def field(shape, radius_px):
    white = rng.standard_normal((shape[0] + SLACK, shape[1] + SLACK), f32)
    smooth = cv2.GaussianBlur(white, (0, 0), radius_px)
    return smooth / smooth.std()


def set_surface(name):
    """Makes a surface that the benchmark has saved the one to photograph."""
    global material, soot, height, specks, speck_shares
    material, soot = load(f"{name}-material", np.uint8, (H, W)), load(f"{name}-soot", np.uint8, (H, W))
    height = load(f"{name}-heightUm", f32, H * W)
    specks, speck_shares = load(f"{name}-specks", np.int32, -1), load(f"{name}-speckShares", f32, -1)


light = load("light", f32, FRAME) / 80
# What lies on the bed runs on over the apron, and leaves the chamber as it is.
chamber = load("chamber", np.uint8, FRAME)
left, top, across, down = cv2.boundingRect(1 - chamber)
POWDER_BOX = np.s_[top : top + down, left : left + across]
lens = cv2.convertMaps(load("lens", f32, (*FRAME, 2))[POWDER_BOX], None, cv2.CV_16SC2)
clean = np.full((down, across), 80, np.uint8)
grain = 1 + look["powder"]["grain"] * field(FRAME, scene["grainPx"])
gaussian = rng.standard_normal((1 << 12, 4), f32)
fine_field = field((H, W), look["melt"]["sparkleMm"] / mm_per_px).ravel()
coarse_field = field((H, W), 2.2).ravel()
broad_field, broader_field = (field((H, W), radius).ravel() for radius in (16, 32))
slab_field = np.abs(field((H, W), min(8, look["pit"]["crackMm"] / mm_per_px / 4.4))[:H, :W]) - 0.8
clod_field = look["pit"]["crumbMm"] / mm_per_px / 6 * (np.abs(field((H, W), 1.5)[:H, :W]) - 0.8)
fleck_field = np.minimum(0.7, field((H, W), 0.7)[:H, :W])
rows, columns = (axis.ravel() for axis in np.indices((H, W), f32))
cross = [np.array(k, np.uint8) for k in ([[1, 0, 0, 0, 1]], [[1], [0], [0], [0], [1]])]
reflectance = np.empty(H * W, f32)
seen = np.full(FRAME, 80, np.uint8)
lit, sigma, noise = (np.empty(FRAME, f32) for _ in range(3))


def where(mask):
    return np.flatnonzero(mask.view(bool))


def texture(values, at, shift):
    return values[shift:].take(at)


def near(values, at, step):
    return values.take(at + step, mode="clip")


def slope(at):
    gain = look["powder"]["relief"] * beam["reach"] / (2000 * mm_per_px)
    lean = (near(height, at, -1) - near(height, at, 1)) * (beam["x"] * gain)
    lean += (near(height, at, -W) - near(height, at, W)) * (beam["y"] * gain)
    return np.where(lean > 0, f32(1.5), f32(0.8)) * lean / (1 + 5 * np.abs(lean))


def add_glints(brightness, share, gain=1):
    count = rng.binomial(brightness.size, share)
    brightness[rng.integers(brightness.size, size=count)] += gain * (0.15 + 1.45 * rng.random(count, f32) ** 2)
    return brightness


def powder(at, shift):
    reach = int(np.ceil(4 / mm_per_px)) * (W if scene["strokeAlongRows"] else 1)
    own = height.take(at)
    step = np.maximum(np.abs(own - near(height, at, -reach)), np.abs(own - near(height, at, reach)))
    depth = np.minimum(np.abs(own), step)
    furrow = look["powder"]["furrow"] * depth / (depth + 12)
    broad = 1 + 0.2 * texture(broad_field, at, shift)
    return 1 + slope(at) * broad - furrow * (broad + 0.2 * texture(coarse_field, at, shift))


def metal(at, kind, shift):
    melt, angle = look["melt"], rng.uniform(0, 2 * np.pi)
    across_x, across_y = float(np.cos(angle)), float(np.sin(angle))
    facing = across_x * beam["y"] - across_y * beam["x"]
    x, y, mottle = columns.take(at), rows.take(at), texture(coarse_field, at, shift)
    per_px, ridges = mm_per_px / melt["stripeMm"], min(0.4, mm_per_px / 0.9)
    position = cv2.addWeighted(x, across_x * per_px, y, across_y * per_px, 1000).ravel()
    stripe = position.astype(np.int32)
    stripes = (stripe & 1).astype(f32) * (2 * melt["stripes"] * facing) - melt["stripes"] * facing
    ridge = cv2.addWeighted(y, across_x * ridges, x, -across_y * ridges, 0).ravel() + 0.25 * mottle
    tracks = np.abs(ridge - np.floor(ridge) - 0.5) * 6 - 1.5
    tracks[position - np.floor(position) < per_px] = -2
    pattern = stripes + melt["tracks"] * tracks

    inside = (material == kind).view(np.uint8)
    core = cv2.erode(inside, cross[0]) & cv2.erode(inside, cross[1])
    outline = np.flatnonzero(core.take(at) == 0)
    edge = at[outline]
    left, right, up, down = (1 - near(inside, edge, step).astype(f32) for step in (-2, 2, -2 * W, 2 * W))
    out_x, out_y = np.where(right > 0, right, -left), np.where(down > 0, down, -up)
    lit_side = (out_x * beam["x"] + out_y * beam["y"]) ** 2 / np.maximum(1, out_x * out_x + out_y * out_y)
    pattern[outline] = stripes[outline] * max(0, 1 - 2.5 * abs(melt["contour"])) + melt["contour"] * (0.5 + lit_side)

    tilt = melt["tilt"] / W
    level = melt["sheen"] * (1 - 2 * facing**2) - tilt * (W * beam["x"] + H * beam["y"]) / 2
    pattern += cv2.addWeighted(x, tilt * beam["x"], y, tilt * beam["y"], level).ravel()
    pattern += melt["mottle"] * mottle + melt["sparkle"] * texture(fine_field, at, shift)
    shine = np.exp(pattern, out=pattern) * (melt["brightness"] * (1 - melt["matte"]))
    shine += melt["brightness"] * melt["matte"]
    add_glints(shine, melt["glints"])

    bordering = 9 - cv2.boxFilter(inside, -1, (3, 3), normalize=False).take(edge).astype(f32)
    rim = np.clip(melt["rim"] * (1 + 0.12 * mottle[outline]) - 0.9 * np.maximum(-0.15, 1 - bordering / 3), 0, 1)
    rim[(left * right + up * down) > 0] *= 0.55
    shine[outline] += rim * (melt["rimBrightness"] + 2 * slope(edge) - shine[outline])
    return shine


def support(at, shift):
    own = look["support"]
    spacing, turn = max(2.7, own["hatchMm"] / mm_per_px), np.radians(own["turnDeg"])
    cos, sin = f32(np.cos(turn) / spacing), f32(np.sin(turn) / spacing)
    x, y = columns.take(at), rows.take(at)
    u, v = cos * x + sin * y, cos * y - sin * x
    from_wall = spacing * np.minimum(np.abs(u - np.rint(u)), np.abs(v - np.rint(v)))
    on_wall = np.clip(0.5 + 1.5 * (min(1.6, 0.3 * spacing) / 2 - from_wall), 0, 1)
    rough = 0.7 * texture(fine_field, at, shift) + 0.3 * texture(coarse_field, at, shift)
    contrast = own["texture"] * (0.6 - 1.2 * on_wall + rough) + own["walls"] * on_wall * (1 + 0.4 * rough)
    return add_glints(own["brightness"] * np.exp(contrast), own["glints"], 0.5)


def raised(at, fine, coarse, patchy):
    own, lip, stands = look["raised"], look["lip"], height.take(at)
    dust, lip_px = lip["faceDust"], lip["widthMm"] / mm_per_px
    bare = np.clip(0.6 + stands / 80 + own["sparkle"] * (fine + coarse), 0, 1)
    bare *= np.clip(1 - dust * (1 - 0.3 * dust * (fine + coarse)), 0, 1)
    face = 1 - bare + bare * own["brightness"] * np.exp(own["sparkle"] * (fine + 0.5 * coarse))
    to_edge, inside = np.ones(at.size, f32), np.ones(at.size, bool)
    for step in range(1, int(1.6 * lip_px) + 1):
        for way in (-step, step, -step * W, step * W):
            inside &= near(material, at, way) == RAISED
        to_edge += inside
    on_lip = np.clip(lip_px * (1 + 0.3 * coarse) + 1 - to_edge, 0, 1) * np.clip(0.25 + stands / 40, 0, 1)
    shine = np.clip(0.75 * fine - 0.65 * patchy - 0.59 * np.log(1 / lip["glints"] - 1), 0, 1)
    edge = lip["brightness"] * np.exp(0.15 * fine) + 1.8 * shine
    return (face + on_lip * (edge - face)) * (1 + slope(at))


def shade_relief():
    """Pits and scars, within their box. Shadows double in length with each pass, so a few passes cast them all."""
    own = look["pit"]
    hollow = (material == STALE) | (material == UNCOVERED) | (material == SCARRED)
    left, top, across, down = cv2.boundingRect(hollow.view(np.uint8))
    box = np.s_[max(0, top - 2) : top + down + 2, max(0, left - 2) : left + across + 2]
    heights = height.reshape(H, W)[box]
    if across == 0 or cv2.norm(heights, cv2.NORM_INF, hollow[box].view(np.uint8)) <= SHADED_UM:
        return
    slopes = lambda image: (cv2.Sobel(image, -1, x, 1 - x, ksize=1, scale=0.5) for x in (1, 0))
    stale, shape = material[box] == STALE, heights / f32(1000 * mm_per_px)
    slab_px = own["cracks"] * min(36, own["crackMm"] / mm_per_px) / 3
    rough = slab_px * slab_field[box] * np.minimum(1, -shape / (2 + slab_px)) + own["crumbs"] * clod_field[box]
    rough *= np.minimum(1, 0.03 + 2.6 * cv2.magnitude(*slopes(shape)))
    shape = np.where(stale, np.minimum(0, shape + rough), shape)

    shadow, length = shape, 1
    while length <= np.ptp(shape) * beam["reach"]:
        move = np.array([[1, 0, round(-length * beam["x"])], [0, 1, round(-length * beam["y"])]], f32)
        moved = cv2.warpAffine(shadow, move, shape.shape[::-1], flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        shadow, length = cv2.max(shadow, moved - f32(length / beam["reach"])), 2 * length

    x, y = slopes(shape)
    steepness, depth = x * x + y * y, np.maximum(0, -heights)
    facing = np.maximum(0, 1 - beam["reach"] * (x * beam["x"] + y * beam["y"])) / np.sqrt(1 + steepness)
    direct = np.minimum(facing, 0.5 + 0.5 * facing) * np.clip(1 - 1.5 * (shadow - shape), 0, 1)
    on_wall, crease = np.minimum(1, 3 * steepness), np.maximum(0, cv2.Laplacian(shape, -1) - 0.04)
    gain = np.where(stale, f32(own["brightness"] / look["powder"]["stale"]), f32(1))
    gain *= (1 - own["directLight"] + own["directLight"] * direct) * (1 - own["wallShade"] * on_wall)
    gain *= 1 - own["depthShade"] * (1 - 0.8 * on_wall) * depth / (depth + 1500)
    gain *= (1 - own["creases"] * crease / (crease + 0.3)) * (1 + own["floorFlecks"] * (1 - on_wall) * fleck_field[box])
    share = np.minimum(1, np.maximum(0, depth - 120) / 480 + 4 * on_wall) * hollow[box]
    reflectance.reshape(H, W)[box] *= 1 + share * (gain - 1)


def shade(kind, at, shift):
    if kind == MELT:
        return metal(at, kind, shift)
    if kind == SUPPORT:
        return support(at, shift)
    fine = texture(fine_field, at, shift)
    if kind == STALE:
        stale = look["powder"]["stale"]
        return (stale + 0.2 * (1 - stale) * texture(broader_field, at, shift)) * (1 + look["powder"]["staleGrain"] * fine)
    coarse = texture(coarse_field, at, shift)
    if kind == UNCOVERED:
        dust = look["uncoveredDust"]
        share = np.clip(dust + dust * (1 - dust) * (fine + 0.5 * (coarse + texture(broad_field, at, shift))), 0, 1)
        return share * look["powder"]["stale"] + (1 - share) * metal(at, kind, shift)
    if kind == PLATE:
        own, broad = look["plate"], texture(broad_field, at, shift)
        steel = own["brightness"] * np.exp(own["scratches"] * (fine + broad))
        return steel + (1 - steel) * np.clip(0.15 + own["scratches"] * (coarse + broad), 0, 1)
    if kind == RAISED:
        return raised(at, fine, coarse, texture(coarse_field, at, shift // 2))
    own = look["debris"]
    contrast = own["sparkle"] * (0.8 * fine + 0.6 * coarse) + slope(at)
    return add_glints(own["brightness"] * np.exp(contrast), own["glints"])


def cast_shadows(standing):
    length = np.minimum(4, (150 + 2 * height.take(standing)) * beam["reach"] / (1000 * mm_per_px))
    for step in range(1, 5):
        at = np.clip(standing - round(step * beam["x"]) - round(step * beam["y"]) * W, 0, H * W - 1)
        shadow = 1 - look["raised"]["shadow"] * np.clip(length + 1 - step, 0, 1)
        falls = material.take(at) <= STALE
        reflectance[at[falls]] = np.minimum(reflectance[at[falls]], shadow[falls])


def photograph():
    shift = int(rng.integers(SLACK * SLACK))
    reflectance.fill(1)
    at = where((material.ravel() == POWDER) & (height != 0))
    reflectance[at] = powder(at, shift)
    for kind in range(STALE, PLATE + 1):
        at = where(material == kind)
        if at.size:
            reflectance[at] = shade(kind, at, shift)
            if kind in (RAISED, DEBRIS):
                cast_shadows(at)
    at = where(soot != 0)
    fine, flecks = texture(fine_field, at, shift), look["powder"]["flecks"]
    fleck = np.maximum(0, 0.8 * fine + 0.6 * texture(coarse_field, at, shift) - 0.5)
    share = (1 - flecks) * (1 + 0.25 * fine) + 5 * flecks * fleck
    reflectance[at] *= 1 - np.minimum(0.7, soot.take(at) * f32(look["powder"]["soot"] / 255) * share)
    shade_relief()
    sparks = np.where(rng.random(specks.size) < look["brightSpecks"], 2.2, 0.3)
    reflectance[specks] += speck_shares * (sparks - reflectance[specks])

    # Eight bits on the bed, as in bedtwin, make the lens the quickest.
    bed = cv2.convertScaleAbs(reflectance.reshape(H, W), alpha=80)
    cv2.remap(bed, *lens, cv2.INTER_LINEAR, seen[POWDER_BOX], cv2.BORDER_REPLICATE)
    cv2.copyTo(clean, chamber[POWDER_BOX], seen[POWDER_BOX])
    np.multiply(seen, light, out=lit)
    sensor = look["sensor"]
    cv2.sqrt(cv2.addWeighted(lit, sensor["shotNoise"] ** 2 / 128, lit, 0, sensor["noise"] ** 2, sigma), sigma)
    top, left = rng.integers(SLACK, size=2)
    cv2.multiply(lit, grain[top : top + FRAME[0], left : left + FRAME[1]], lit)
    # New noise, four pixels at a time from a table as in bedtwin. This beats `standard_normal` and `randn`.
    draws = rng.bit_generator.random_raw(lit.size // 16).view(np.uint16)
    draws >>= 4
    gaussian.take(draws, axis=0, out=noise.reshape(-1, 4), mode="clip")
    cv2.accumulateProduct(sigma, noise, lit)
    return cv2.convertScaleAbs(lit)


def median_ms(threads):
    cv2.setNumThreads(threads)
    photograph()
    times = []
    for _ in range(int(sys.argv[2])):
        start = time.perf_counter()
        photograph()
        times.append(1000 * (time.perf_counter() - start))
    return np.median(times)


if __name__ == "__main__":
    set_surface("bed")
    photograph().tofile(folder / "peer.bin")
    for line in sys.stdin:
        print(median_ms(int(line)), flush=True)
