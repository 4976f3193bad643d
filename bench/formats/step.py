"""The peer for STEP files: Open CASCADE's own build reads one, and meshes it as finely as bedtwin does.

Usage: step.py FILE. Prints its time in milliseconds, without that of starting, and the volume that it found.
"""

import sys
import time

from OCC.Core.BRepGProp import brepgprop
from OCC.Core.BRepMesh import BRepMesh_IncrementalMesh
from OCC.Core.GProp import GProp_GProps
from OCC.Core.STEPControl import STEPControl_Reader

start = time.perf_counter()
reader = STEPControl_Reader()
reader.ReadFile(sys.argv[1])
reader.TransferRoots()
shape = reader.OneShape()
BRepMesh_IncrementalMesh(shape, 0.01, False, 0.2)
ms = 1000 * (time.perf_counter() - start)
properties = GProp_GProps()
brepgprop.VolumeProperties(shape, properties)
print(ms, properties.Mass())
