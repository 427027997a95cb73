/* Runs a separable stencil over a surface, with its border.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* Before it includes this, a filter defines:
 *
 *   RADIUS   how far the stencil reaches, from 1 to 3
 *   TAP      the scalar type in which it wants the samples
 *   Across   a type for what the horizontal pass makes of one row
 *   Result   a type for what the vertical pass makes of several
 *   Filter   a type for whatever else it needs, such as its target
 *
 * After that it defines the four functions below. Its kernel declares a local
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

/* The vertical pass. rows[i] is from i - RADIUS rows away. */
INLINE Result pass_down (const Across *rows);

/* 1 or 2 for arguments that are common enough to deserve code compiled for them
 * alone, or else 0. The tile form has code for 1 alone, and treats 2 as 0. */
INLINE int get_fast_case (const Filter *filter);

/* The vector that a result is for. If x and y were neighbours, a CPU's compiler
 * would keep them in one register, and work out each row's address anew. */
typedef struct {
  int x;
  /* A constant: 0, or the filter's own if it lies wholly inside the picture. */
  int fast_case;
  int y;
} Spot;

/* cells are the source's at that spot, for a filter that keeps some of them. */
INLINE void store_result (Filter *filter, Spot at, Result result, uint_n cells);

#if TILED
#include "stencil_tile.cl"
#else
#include "stencil_strip.cl"
#endif
