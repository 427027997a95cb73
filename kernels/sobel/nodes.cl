/* Numbers the runs of weak pixels within words, as nodes of sets.cl.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bitmaps.cl"
#include "sets.cl"

enum {
  RUNS = GPU_CANNY_RUNS,
  EDGE_NODE = 0,
};

INLINE uint
first_node (int at)
{
  return (at + 1) * RUNS;
}

INLINE uint
run_starts (uint bits)
{
  return bits & ~(bits << 1);
}

/* The node of the run that holds a bit, which is given as a mask. */
INLINE uint
node_of_bit (int at, uint weak, uint bit)
{
  return first_node (at) + popcount (run_starts (weak) & (bit | (bit - 1))) - 1;
}

INLINE uint
lowest_bit (uint bits)
{
  return bits & -bits;
}

INLINE uint
lowest_run (uint bits)
{
  return bits & ~(bits + lowest_bit (bits));
}
