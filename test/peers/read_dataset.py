"""Reads one format of a dataset with its usual reader, and compares it with the pixels that it was made from.

Usage: read_dataset.py FORMAT DATASET SOURCES. SOURCES has NAME.LAYER.bin for the image and each mask. A mismatch fails
an assertion, and otherwise it prints counts of what was compared, as JSON. `rle` decodes the run lengths on stdin.
"""

import io
import json
import sys
import tarfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from numpy.testing import assert_array_equal

CLASSES = ["background", "part", "support", "super-elevation", "streak", "hopping", "short-feed", "debris", "spatter", "anomaly"]
FOLDERS = {"image": "images", "classes": "masks", "instances": "instances", "parts": "parts", "reference": "references", "height": "heights", "chamber": "chamber"}
seen = Counter()


def source(sample, name):
    return np.fromfile(sources / f"{sample['name']}.{name}.bin", "<u2").reshape(sample["height"], sample["width"])


def decode(png):
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)


def read_masks():
    for sample in samples:
        for name, subfolder in FOLDERS.items():
            png = (folder / subfolder / sample["split"] / f"{sample['name']}.png").read_bytes()
            assert png[25] == 0, "one grey channel, and no palette"
            assert_array_equal(decode(png), source(sample, name))
        seen["samples"] += 1


def read_coco():
    from pycocotools import mask
    from pycocotools.coco import COCO

    for split in {sample["split"] for sample in samples}:
        coco = COCO(folder / "annotations" / f"instances_{split}.json")
        for image in coco.dataset["images"]:
            (sample,) = [sample for sample in samples if sample["file"] == image["file_name"] and sample["split"] == split]
            instances, classes = source(sample, "instances"), source(sample, "classes")
            annotations = coco.imgToAnns[image["id"]]
            assert len(annotations) == instances.max()
            for id, annotation in enumerate(annotations, 1):
                assert_array_equal(coco.annToMask(annotation), instances == id)
                assert mask.toBbox(annotation["segmentation"]).tolist() == annotation["bbox"]
                assert mask.area(annotation["segmentation"]) == annotation["area"]
                own = CLASSES.index(coco.cats[annotation["category_id"]]["name"])
                assert set(classes[instances == id]) == {255 if annotation["iscrowd"] else own}
                seen["crowds" if annotation["iscrowd"] else "objects"] += 1
            seen["samples"] += 1


def read_coco_polygons():
    from pycocotools.coco import COCO

    for split in {sample["split"] for sample in samples}:
        coco = COCO(folder / "annotations" / f"polygons_{split}.json")
        for image in coco.dataset["images"]:
            (sample,) = [sample for sample in samples if sample["file"] == image["file_name"]]
            visible = [entry["id"] for entry in sample["objects"] if entry["visible"]]
            for id, annotation in zip(visible, coco.imgToAnns[image["id"]], strict=True):
                assert isinstance(annotation["segmentation"], list) and not annotation["iscrowd"]
                drawn, own = coco.annToMask(annotation) > 0, source(sample, "instances") == id
                seen["shared"] += int((drawn & own).sum())
                seen["either"] += int((drawn | own).sum())
            seen["samples"] += 1


def read_anomalib():
    """Pairs frames with masks as readers of MVTec AD do: both lists sorted, and then side by side."""
    by_name = {sample["name"]: sample for sample in samples}
    for category in (folder / "anomalib").iterdir():
        masks = iter(sorted(category.glob("ground_truth/*/*.png")))
        for path in sorted([*category.glob("train/*/*.png"), *category.glob("test/*/*.png")]):
            sample, split, kind = by_name[path.stem], *path.parts[-3:-1]
            assert (sample["phase"], sample["split"] == "train") == (category.name, split == "train")
            assert_array_equal(decode(path.read_bytes()), source(sample, "image"))
            classes = source(sample, "classes")
            if kind == "good":
                assert classes.max() <= 2
            else:
                assert split == "test"
                assert_array_equal(decode(next(masks).read_bytes()), 255 * ((classes > 2) & (classes < 255)))
            seen[split if kind == "good" else "faulty"] += 1
        assert next(masks, None) is None


def read_yolo():
    import yaml
    from pycocotools import mask

    for sample in samples:
        size = np.array([sample["width"], sample["height"]])
        classes = source(sample, "classes")
        filled, sampled = np.zeros((2, *classes.shape), np.uint8)

        def lines(root):
            """Finds an image and its labels as ultralytics does."""
            data = yaml.safe_load((root / "data.yaml").read_text())
            image = (root / data[sample["split"]]).resolve() / f"{sample['name']}.png"
            assert_array_equal(decode(image.read_bytes()), source(sample, "image"))
            for line in Path("/labels/".join(image.as_posix().rsplit("/images/", 1))).with_suffix(".txt").read_text().splitlines():
                kind, *numbers = line.split()
                points = np.array(numbers, float).reshape(-1, 2)
                assert 0 <= points.min() and points.max() <= 1
                yield CLASSES.index(data["names"][int(kind)]), points * size

        for kind, points in lines(folder):
            # As ultralytics draws a polygon, and as COCO does.
            cv2.fillPoly(filled, [points.astype(np.int32)], kind)
            sampled[mask.decode(mask.frPyObjects([points.ravel().tolist()], *classes.shape))[..., 0] > 0] = kind
        for kind in set(np.unique(classes)) - {0, 255}:
            for drawn in filled, sampled:
                seen["shared"] += int(((drawn == kind) & (classes == kind)).sum())
                seen["either"] += int(((drawn == kind) | (classes == kind)).sum())
        powder = cv2.erode((classes == 0).view(np.uint8), np.ones((3, 3))) > 0
        assert not filled[powder].any() and not sampled[powder].any(), "a hole is filled, or a cut crosses powder"
        seen["holes"] += cv2.connectedComponents((classes != 1).view(np.uint8), connectivity=4)[0] - 2

        instances = source(sample, "instances")
        visible = [id for id in range(1, instances.max() + 1) if classes[instances == id][0] != 255]
        for id, (kind, (centre, extent)) in zip(visible, lines(folder / "boxes"), strict=True):
            assert kind == classes[instances == id][0]
            assert_array_equal(np.rint([*(centre - extent / 2), *extent]), cv2.boundingRect((instances == id).view(np.uint8)))
        seen["samples"] += 1


def read_patches():
    for split in folder.glob("patches/*/*"):
        assert {path.parent.name for path in split.glob("*/*")} == {"normal", *CLASSES[3:-1]}, "ImageFolder would renumber"
    for path in sorted(folder.glob("patches/50/*/*/*.png")):
        name, x, y = path.stem.rsplit("-", 2)
        x, y, label = int(x), int(y), path.parent.name
        (sample,) = [sample for sample in samples if sample["name"] == name and sample["split"] == path.parts[-3]]
        for side in 50, 100, 224:
            padded = cv2.copyMakeBorder(source(sample, "image"), *[(side - 50) // 2] * 4, cv2.BORDER_REFLECT)
            patch = folder.joinpath("patches", str(side), *path.parts[-3:])
            assert_array_equal(decode(patch.read_bytes()), padded[y : y + side, x : x + side])
        defects = set(np.unique(source(sample, "classes")[y : y + 50, x : x + 50])) - {0, 1, 2}
        assert defects == set() if label == "normal" else defects - {255} == {CLASSES.index(label)}
        seen[label] += 1


def read_peregrine():
    import h5py

    ours = {"Printed": [1, 2], "Super-Elevation": [3], "Recoater Streaking": [4], "Recoater Hopping": [5]}
    ours |= {"Incomplete Spreading": [6], "Debris": [7], "Spatter": [8], "Swelling": []}
    by_name = {sample["name"]: sample for sample in samples}
    for path in sorted(folder.glob("peregrine/*/*.hdf5")):
        with h5py.File(path) as build:
            slices, names = build["slices"], list(build["slices/segmentation_results"].attrs["class_names"])
            assert slices["camera_data/visible/0"].dtype == np.float32 and slices["part_ids"].dtype == np.uint32
            assert build.attrs["material/layer_thickness"] == 0.04
            for at, layer in enumerate(slices["layer_numbers"]):
                pair = [by_name.get(f"{path.stem}-{layer:05}-{phase}") for phase in ("exposure", "recoat")]
                assert pair[0]["split"] == path.parent.name and pair[0]["bedMm"][0] == build.attrs["printer/x_real_dimension"]
                assert_array_equal(slices["part_ids"][at], source(pair[0], "reference"))
                for camera, sample in enumerate(pair):
                    frame = slices[f"camera_data/visible/{camera}"][at]
                    assert frame.min() < frame.max()
                    if sample:
                        assert_array_equal(frame, source(sample, "image"))
                        seen["samples"] += 1
                if not all(pair):
                    continue
                classes = np.array([source(sample, "classes") for sample in pair])
                result = lambda name: slices[f"segmentation_results/{names.index(name)}"][at]
                for name, ids in ours.items():
                    assert_array_equal(result(name), np.isin(classes, ids).any(axis=0))
                assert result("Printed").dtype == slices["ignored"].dtype == bool
                assert_array_equal(result("Powder"), (classes == 0).all(axis=0))
                assert_array_equal(slices["ignored"][at], (classes == 255).any(axis=0) & np.isin(classes, [0, 255]).all(axis=0))
                assert result("Misprint").any() == bool(pair[0]["deviations"])
                seen["misprints"] += bool(pair[0]["deviations"])


def read_webdataset():
    import pyarrow.parquet
    import webdataset

    rows = pyarrow.parquet.read_table(folder / "index.parquet").to_pylist()
    shards = [str(folder / shard) for shard in dict.fromkeys(row["shard"] for row in rows)]
    for sample, row, item in zip(samples, rows, webdataset.WebDataset(shards, shardshuffle=False), strict=True):
        assert item["__key__"] == row["key"] == sample["name"]
        assert json.loads(item["json"]) | {"file": sample["file"]} == sample
        for name in FOLDERS:
            assert_array_equal(decode(item["png" if name == "image" else f"{name}.png"]), source(sample, name))
        assert all(row[field] == sample[field] for field in ("split", "seed", "build", "layer", "phase"))
        assert row["debris"] == len(set(source(sample, "instances")[source(sample, "classes") == 7]))
        members = (folder / row["shard"]).read_bytes()[row["offset"] : row["offset"] + row["bytes"]]
        names = tarfile.open(fileobj=io.BytesIO(members)).getnames()
        assert len(names) == len(FOLDERS) + 1 and all(name.startswith(row["key"]) for name in names)
        seen["samples"] += 1


if sys.argv[1] == "rle":
    from pycocotools import mask

    print(json.dumps([mask.decode(runs).ravel().tolist() for runs in json.load(sys.stdin)]))
else:
    folder, sources = map(Path, sys.argv[2:])
    samples = [json.loads(line) for line in (folder / "samples.jsonl").read_text().splitlines()]
    globals()[f"read_{sys.argv[1].replace('-', '_')}"]()
    print(json.dumps(seen))
