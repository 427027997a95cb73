/* A field of motion vectors, with a node at each corner of a grid of cells.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "padded.cl"

enum {
  CELL = GPU_MOTION_CELL
};

/* A vector leads from a pixel of the new frame to its place in the past. */
typedef struct {
  global float2 *vectors;
  int columns;
  int rows;
} Field;

INLINE Field
open_field (global const float2 *vectors, GpuLevel level)
{
  return (Field){ (global float2 *) vectors + level.first_node,
    divide_up (level.shape.width, CELL) + 1,
    divide_up (level.shape.height, CELL) + 1 };
}

INLINE float2
vector_of (Field field, int column, int row)
{
  return field.vectors[limit (row, 0, field.rows - 1) * field.columns +
      limit (column, 0, field.columns - 1)];
}
