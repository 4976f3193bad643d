"""Trains torchvision's FCN on ResNet-18 from random weights on a bedtwin dataset, and writes its probabilities for other frames.

Usage: train.py metal|defects DATASET STEPS OUT FRAME...
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torchvision.models import resnet18
from torchvision.models.detection.backbone_utils import BackboneWithFPN
from torchvision.models.segmentation.fcn import FCN, FCNHead

IGNORE = 255
# The network answers for cells of 4 pixels, and many walls are thinner than that, so metal is enlarged.
# The defects are all but spatter, which sound builds have too.
WANTED, ZOOM = {"metal": ([1], 2), "defects": ([3, 4, 5, 6, 7, 9], 1)}[sys.argv[1]]
CROP, BATCH = 192 // ZOOM, 8
# Most of a bed is bare powder, so most crops are taken at what is wanted.
AIMED = 0.7
# Where the processor has it, bfloat16 is about 1.5 times as quick.
HAS_BFLOAT16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()


def read(path):
    return np.array(Image.open(path).convert("L"))


def levelled(grey, median):
    return np.log((grey + 1.0) / (median + 1)).astype(np.float32)


def logits_of(model, images):
    zoomed = F.interpolate(images[:, None], scale_factor=ZOOM, mode="bilinear").expand(-1, 3, -1, -1)
    with torch.autocast("cpu", enabled=HAS_BFLOAT16):
        logits = model(zoomed.contiguous(memory_format=torch.channels_last))["out"]
    return F.avg_pool2d(logits.float(), ZOOM)[:, 0]


def samples_in(dataset, split):
    for path in sorted(dataset.glob(f"images/{split}/*.png")):
        grey, classes = read(path), read(dataset / "masks" / split / path.name)
        yield grey, np.median(grey), classes, np.argwhere(np.isin(classes, WANTED)).astype(np.int16)


def crop(random, grey, median, classes, wanted):
    is_aimed = len(wanted) > 0 and random.random() < AIMED
    centre = wanted[random.integers(len(wanted))] if is_aimed else random.integers(grey.shape)
    top, left = np.clip(centre - random.integers(CROP, size=2), 0, np.array(grey.shape) - CROP)
    window, turns = np.s_[top : top + CROP, left : left + CROP], random.integers(4)
    return np.rot90(levelled(grey[window], median), turns), np.rot90(classes[window], turns)


def train(samples, steps):
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    stages = {"layer1": "out", "layer2": "middle", "layer3": "coarse"}
    backbone = BackboneWithFPN(resnet18(weights=None), stages, [64, 128, 256], out_channels=64)
    model = FCN(backbone, FCNHead(64, 1)).to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps, pct_start=0.1)
    for step in range(1, steps + 1):
        crops = [crop(random, *samples[at]) for at in random.integers(len(samples), size=BATCH)]
        images, classes = (torch.from_numpy(np.stack(column)) for column in zip(*crops))
        known = classes != IGNORE
        logits, truth = logits_of(model, images)[known], torch.isin(classes, torch.tensor(WANTED))[known].float()
        found = logits.sigmoid()
        dice = (2 * (found * truth).sum() + 1) / (found.sum() + truth.sum() + 1)
        loss = F.binary_cross_entropy_with_logits(logits, truth) + 1 - dice
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 50 == 0:
            print(f"Step {step} of {steps}: loss {loss.item():.3f}", file=sys.stderr)
    return model.eval()


@torch.inference_mode()
def segment(model, grey):
    return logits_of(model, torch.from_numpy(levelled(grey, np.median(grey)))[None])[0].sigmoid().numpy()


def main(dataset, steps, out, *frames):
    torch.set_num_threads(1)
    start = time.process_time()
    model = train(list(samples_in(Path(dataset), "train")), int(steps))
    print(f"Trained in {(time.process_time() - start) / 60:.1f} core-minutes.", file=sys.stderr)
    for frame in map(Path, frames):
        Image.fromarray((255 * segment(model, read(frame))).round().astype(np.uint8)).save(Path(out, f"{frame.stem}.png"))


if __name__ == "__main__":
    main(*sys.argv[2:])
