/* Runs a separable stencil over a surface, with its border.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before it includes this, a filter defines:
 *
 *   RADIUS   how far the stencil reaches, from 1 to LANES
 *   TAP      the scalar type in which it wants the samples
 *   Across   a type for what the horizontal pass makes of one row
 *   Filter   a type for whatever else it needs, such as its target
 *
 * After that it defines the three functions below. Its kernel declares a local
 * StencilMemory, calls run_stencil (), and runs on gpu_kernel_cover_stencil ().
 */

#include "grid.cl"
#include "samples.cl"

enum {
  TAPS = 2 * RADIUS + 1
};

typedef VECTOR (TAP) tap_n;

/* The horizontal pass. taps[i] holds the samples i - RADIUS columns away. The
 * parameters are pointers because OpenCL C 2 makes array parameters private. */
INLINE Across pass_across (const tap_n *taps);

/* 1 or 2 for arguments that are common enough to deserve a loop compiled for
 * them alone, or else 0. */
INLINE int get_fast_case (const Filter *filter);

/* The vertical pass, which also stores the result for (x, y) and the lanes to
 * its right. rows[i] is from i - RADIUS rows away. fast_case is a constant: 0,
 * or the filter's own for a vector that lies wholly inside the picture. */
INLINE void pass_down (
    Filter *filter, int x, int y, const Across *rows, int fast_case);

#if TILED
#include "stencil_tile.cl"
#else
#include "stencil_strip.cl"
#endif
