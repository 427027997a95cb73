/* What the elements are measured against: the device's limits, a plain kernel.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* A work-item takes run WORDs in a row: one on a GPU, many on a CPU. */
kernel void
copy (global const WORD *in, global WORD *out, int run)
{
  for (int i = get_global_id (0) * run, end = i + run; i < end; i++)
    out[i] = in[i];
}

/* Four quarters at once, which is quicker on a CPU. */
kernel void
read (global const WORD *in, global WORD *out, int run)
{
  int quarter = get_global_size (0) * run;
  WORD seen = 0;

  for (int i = get_global_id (0) * run, end = i + run; i < end; i++)
    seen |= in[i] | in[i + quarter] | in[i + 2 * quarter] | in[i + 3 * quarter];
  /* Never true, but the compiler cannot know. */
  if (all (seen == 0x12345678))
    out[0] = seen;
}

/* run x 8 x 16 multiply-adds, in enough chains to hide their latency. */
kernel void
multiply_add (global const float *in, global float16 *out, int run)
{
  float16 factor = in[0], sum = 0, chains[8];

#pragma unroll
  for (int c = 0; c < 8; c++)
    chains[c] = vload16 (c, in) + (float) get_global_id (0);
  for (int i = 0; i < run; i++)
#pragma unroll
    for (int c = 0; c < 8; c++)
      chains[c] = chains[c] * factor + factor;
#pragma unroll
  for (int c = 0; c < 8; c++)
    sum += chains[c];
  if (all (sum == 0.12345f))
    out[0] = sum;
}

/* One iteration of gpuanisodiff kappa=30, a work-item a pixel, as the formula
 * is written. */
kernel void
plain_diffusion (global const float *in, global float *out, int width)
{
  int x = get_global_id (0), y = get_global_id (1);
  int height = get_global_size (1);
  float here = in[y * width + x], sum = 0;

#pragma unroll
  for (int dy = -1; dy <= 1; dy++) {
#pragma unroll
    for (int dx = -1; dx <= 1; dx++) {
      float d = in[clamp (y + dy, 0, height - 1) * width +
                    clamp (x + dx, 0, width - 1)] -
          here;

      if (dx || dy)
        sum += (dx && dy ? 0.5f : 1) * d / (1 + (d / 30) * (d / 30));
    }
  }
  out[y * width + x] = here + sum * (1.0f / 7);
}
