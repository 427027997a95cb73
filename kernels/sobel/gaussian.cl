/* Turns one component into a plane of floats, under a Gaussian blur.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "blurring.cl"

/* A GPU would copy an argument to its stack to index it in a loop. */
kernel void
store_weights (GpuBlurWeights weights, global GpuBlurWeights *memory)
{
  if (my_item () == 0)
    *memory = weights;
}

kernel void
blur (GpuWindow shape, global float *memory, global const uchar *source,
    GpuView view, global const float *weights, global float *planes,
    GpuBlurredPlane plane)
{
  Filter filter = open_filter (
      open_surface (source, view, IN), shape.border, weights, planes, plane);

  run_window (&filter, shape, memory);
}
