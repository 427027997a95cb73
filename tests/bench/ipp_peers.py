"""Sobel and Canny by Intel's IPP, which uses one thread."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import ctypes
import sys
from pathlib import Path

import numpy as np

import contenders as by

FOLDER = Path(sys.prefix, "lib")
# From ipptypes.h and ippbase.h.
MASK_3X3, REPLICATE, SOBEL, UINT8, INT16 = 33, 1, 2, 1, 7
NORMS = {"l1": 2, "l2": 4}


class Size(ctypes.Structure):
    _fields_ = ("width", ctypes.c_int), ("height", ctypes.c_int)


def is_installed():
    """Intel builds it for x86-64 alone."""
    return any(FOLDER.glob("libippcore.so*"))


def load():
    for name in "core", "vm", "s", "i", "cv":
        ctypes.CDLL(next(FOLDER.glob(f"libipp{name}.so*")), ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(None)


def call(function, *arguments):
    status = function(*arguments)
    assert status == 0, f"{function.__name__} returned {status}"


def rows(image):
    return ctypes.c_void_p(image.ctypes.data), image.strides[0]


def make_scratch(get_size, *arguments):
    size = ctypes.c_int()
    call(get_size, *arguments, ctypes.byref(size))
    return ctypes.create_string_buffer(size.value)


def sobel(gray, norm, out):
    ipp, size, wide = load(), Size(*gray.shape[::-1]), np.empty(gray.shape, np.int16)
    scratch = make_scratch(
        ipp.ippiFilterSobelGetBufferSize, size, MASK_3X3, NORMS[norm], UINT8, INT16, 1)

    def run():
        call(ipp.ippiFilterSobel_8u16s_C1R, *rows(gray), *rows(wide), size, MASK_3X3, NORMS[norm],
             REPLICATE, 0, scratch)
        if norm == "l2":
            call(ipp.ippiRShiftC_16s_C1IR, 2, *rows(wide), size)
        call(ipp.ippiConvert_16s8u_C1R, *rows(wide), *rows(out), size)
    return by.function(run)


def canny(gray, out):
    ipp, size = load(), Size(*gray.shape[::-1])
    scratch = make_scratch(ipp.ippiCannyBorderGetSize, size, SOBEL, MASK_3X3, UINT8)
    return by.function(lambda: call(
        ipp.ippiCannyBorder_8u_C1R, *rows(gray), *rows(out), size, SOBEL, MASK_3X3, REPLICATE, 0,
        ctypes.c_float(50), ctypes.c_float(150), NORMS["l2"], scratch))
