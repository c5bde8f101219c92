"""Writes .npy files with NumPy itself, each good one beside the plain bytes that it stands for."""
import os
import pickle

import numpy as np

for folder in ("good", "bad"):
    os.makedirs(folder)


def good(name, array, version=None):
    with open(f"good/{name}.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    with open(f"good/{name}.bin", "wb") as file:
        file.write(array.astype(array.dtype.newbyteorder("<")).tobytes("C"))


ramp = np.arange(24).reshape(2, 3, 4) - 5
for code in "i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 b1 c8 c16".split():
    values = ramp * (1 + 2j) if code[0] == "c" else ramp
    good(code, values.astype("<" + code))
    good(code + "-big-fortran", np.asfortranarray(values.astype(">" + code)))
good("version-2", ramp.astype("<f4"), (2, 0))
good("version-3", ramp.astype("<f4"), (3, 0))
good("big", ramp.astype(">f4"))
good("transposed", ramp.astype("<f4").reshape(4, 6).T)
good("scalar", np.array(1.5))
good("empty", np.zeros((3, 0, 2), ">f4", order="F"))
good("many-axes", np.asfortranarray(ramp.reshape((2,) + (1,) * 28 + (3, 1, 4))))
# As ml_dtypes' bfloat16 and 8-bit floats are stored.
good("V2", ramp.astype("<u2").view("V2"))
good("V1", ramp.astype("u1").view("V1"))

np.save("bad/objects.npy", np.array([{}, 1], object))
np.save("bad/structured.npy", np.zeros(2, [("\u03b1", "<f4"), ("b", "u1")]))
np.save("bad/strings.npy", np.array(["a"]))
np.save("bad/dates.npy", np.zeros(2, "datetime64[s]"))
np.save("bad/long.npy", np.zeros(2, np.longdouble))
np.savez("bad/archive.npz", x=ramp)
with open("bad/pickle.npy", "wb") as file:
    pickle.dump(ramp, file)
with open("bad/two.npy", "wb") as file:
    np.save(file, ramp)
    np.save(file, ramp)
ramp.tofile("bad/plain.npy")
