"""Sobel and diffusion in Halide, at its best of many schedules. The input is padded beforehand."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import functools
import itertools
import timeit
from contextlib import contextmanager

import halide as hl
import numpy as np

import contenders as by

# Pixels in a vector, rows that share their loads, and rows in a parallel strip.
SOBEL_SCHEDULES = list(itertools.product((32, 64), (1, 2, 4), (16, 64)))
# Pixels in a vector, and the size of a tile. Sliding all iterations down a strip is far slower.
DIFFUSION_SCHEDULES = list(itertools.product((16, 32), ((240, 135), (640, 135), (640, 270))))


@functools.cache
def compile_sobel(norm, lanes, shared_rows, strip_rows):
    padded = hl.ImageParam(hl.UInt(8), 2)
    x, y, strip, row = map(hl.Var, ("x", "y", "strip", "row"))

    def at(right, down):
        return hl.i16(padded[x + right, y + down])

    def across(down):
        return at(0, down) + 2 * at(1, down) + at(2, down), at(2, down) - at(0, down)

    (top, first), (_, second), (bottom, third) = map(across, range(3))
    gx, gy = first + 2 * second + third, bottom - top
    out = hl.Func()
    if norm == "l1":
        out[x, y] = hl.u8_sat(hl.abs(gx) + hl.abs(gy))
    else:
        size = hl.sqrt(hl.f32(hl.i32(gx) * gx + hl.i32(gy) * gy))
        out[x, y] = hl.u8_sat(hl.i32(size * 0.25 + 0.5))
    out.split(y, strip, y, strip_rows).split(y, y, row, shared_rows).reorder(row, x, y, strip)
    out.unroll(row).vectorize(x, lanes).parallel(strip)
    return out.compile_to_callable([padded])


def add_iteration(state, kappa, x, y):
    """Returns the fluxes, each computed once for both its ends, and the next state."""
    def flux(difference):
        return difference / (difference * difference + kappa ** 2)

    fluxes, after = hl.Func(), hl.Func()
    here, right, below = state[x, y], state[x + 1, y], state[x, y + 1]
    fluxes[x, y] = (flux(right - here), flux(below - here), flux(state[x + 1, y + 1] - here),
                    flux(below - right))
    own, left, above = fluxes[x, y], fluxes[x - 1, y], fluxes[x, y - 1]
    straight = own[0] + own[1] - left[0] - above[1]
    diagonal = own[2] - fluxes[x - 1, y - 1][2] + left[3] - above[3]
    after[x, y] = here + hl.f32(kappa ** 2 / 7) * (straight + 0.5 * diagonal)
    return fluxes, after


def compile_diffusion(kappa, iterations, lanes, size):
    """A tile goes through all iterations in the cache, with its fluxes in rings of two rows."""
    padded = hl.ImageParam(hl.UInt(8), 2)
    x, y, column, strip, tile = map(hl.Var, ("x", "y", "column", "strip", "tile"))
    state, out = hl.Func(), hl.Func()
    state[x, y] = hl.f32(padded[x + iterations, y + iterations])
    for _ in range(iterations):
        state.compute_at(out, tile).vectorize(x, lanes)
        fluxes, state = add_iteration(state, kappa, x, y)
        fluxes.store_at(state, hl.Var.outermost()).compute_at(state, y).vectorize(x, lanes)
    state.compute_at(out, tile).vectorize(x, lanes)
    out[x, y] = hl.u8_sat(state[x, y] + 0.5)
    out.tile(x, y, column, strip, x, y, *size).fuse(column, strip, tile)
    out.vectorize(x, lanes).parallel(tile)
    return out.compile_to_callable([padded])


@contextmanager
def fastest(programs, padded, out, repeats):
    source, target = hl.Buffer(padded), hl.Buffer(out)
    best = min(programs, key=lambda run: np.median(
        timeit.repeat(lambda: run(source, target), number=1, repeat=repeats)))
    with by.function(lambda: best(source, target)) as time_round:
        yield time_round


def sobel(gray, norm, out):
    """l1 is gpusobel norm=l1 gain=4, and l2 is gpusobel as it comes."""
    programs = (compile_sobel(norm, *schedule) for schedule in SOBEL_SCHEDULES)
    return fastest(programs, np.pad(gray, 1, "edge"), out, 40)


def diffusion(gray, kappa, iterations, out):
    programs = (compile_diffusion(kappa, iterations, *schedule)
                for schedule in DIFFUSION_SCHEDULES)
    return fastest(programs, np.pad(gray, iterations, "symmetric"), out, 10)
