# SPDX-License-Identifier: GPL-2.0-or-later
"""Does linear algebra with NumPy, rounding away what differs between BLAS kernels."""

import numpy as np


def show(*arrays):
    for array in arrays:
        print((np.round(np.ravel(array)[:4], 6) + 0).tolist())


for kind in np.float32, np.float64, np.complex64, np.complex128:
    a = (np.arange(36).reshape(6, 6) ** 2 % 11).astype(kind)
    a += 1j * a.T if np.iscomplexobj(a) else 0
    show(a @ a, a @ a.T, a @ a[0], np.vdot(a[1], a[2]), np.dot(a[1], a[2]))

square = a @ a.conj().T + np.eye(6)
show(np.linalg.solve(square, a[0]), np.linalg.cholesky(square), np.linalg.eigvalsh(square),
     np.linalg.svd(a, compute_uv=False), np.linalg.slogdet(square.real)[1],
     np.sort(abs(np.linalg.eigvals(a))))
try:
    np.linalg.inv(np.ones((3, 3)))
except np.linalg.LinAlgError as error:
    print(error)
with np.errstate(over="raise"):
    try:
        np.full((3, 3), 1e200) @ np.full((3, 3), 1e200)
    except FloatingPointError as error:
        print(error)
