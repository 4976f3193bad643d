"""Writes one small build in Peregrine's layout, in each way that h5py might store it."""

import os
import sys

import h5py
import numpy as np

os.chdir(sys.argv[1])
random = np.random.default_rng(1)
ids = np.zeros((5, 240, 200), np.uint32)
ids[:, 20:40, 20:40] = ids[:, 20:40, 100:120] = 300
for layer in range(2, 6):
    ids[layer - 1, 100 : 100 + 10 * layer, 50:70] = 7
spread, melted = random.normal(100, 2, (2, *ids.shape))
melted[ids > 0] += 120


def write(name, grey="<f4", whole="<u4", layers=5, **storage):
    with h5py.File(f"{name}.hdf5", "w") as file:
        file.attrs["core/build_name"] = "Bau ü"
        file.attrs["material/layer_thickness"] = np.float32(0.05)
        file.attrs["printer/x_real_dimension"] = np.int64(100)
        file.attrs["printer/recoating_direction"] = np.bytes_("-x")
        stacks = {"camera_data/visible/0": (melted, grey), "camera_data/visible/1": (spread, grey), "part_ids": (ids, whole)}
        for path, (values, dtype) in stacks.items():
            if layers > 5 and path.endswith("1"):
                continue
            shape = (layers, *ids.shape[1:])
            file.create_dataset(f"slices/{path}", shape, dtype, **storage)[-5:] = values.astype(dtype)


write("plain")
write("gzip", chunks=(2, 64, 64), compression="gzip", shuffle=True, fletcher32=True)
write("narrow", grey="u1", whole="<i8")
write("lzf", compression="lzf")
write("big-endian", grey=">f4")
if os.name != "nt":
    write("huge", layers=100_000)

write("damaged", chunks=(1, 240, 200), compression="gzip")
with h5py.File("damaged.hdf5") as file:
    offset = file["slices/camera_data/visible/0"].id.get_chunk_info(2).byte_offset
with open("damaged.hdf5", "r+b") as file:
    file.seek(offset + 100)
    file.write(bytes(1000))

write("sampled", maxshape=ids.shape)
with h5py.File("sampled.hdf5", "a") as file:
    file["slices/layer_numbers"] = [10, 20, 30, 40, 50]
    file["slices/part_ids"].resize(4, axis=0)

write("cut")
os.truncate("cut.hdf5", 100_000)
with h5py.File("other.hdf5", "w") as file:
    file["slices/part_ids"] = ids
