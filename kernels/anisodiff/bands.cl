/* Counts the blocks of one band of brightness, and reads the noise from them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"
#include "arguments.h"
#include "../common/byte_level.cl"
#include "../common/ramp.cl"
#include "tallies.cl"

/* A block's variance, relative to the frame's noise, is binned by the leading
 * bits of its float: 4 bins an octave, from 1/16 to 256. */
#define LEAST_VARIANCE 0.0625f
enum {
  BIN_SHIFT = 21,
  OCTAVE_BINS = 4,
  SUM_STEPS = 256,
};

/* What a block has shown. The variances are of 2 x 2 sums, in that of
 * sigma times scale. */
typedef struct {
  float rise; /* in sigmas, like the past's level */
  float level;
  float scale; /* of its noise, by the lens and by shot noise */
  float common; /* the variance that the rise accounts for */
  float varied; /* the rest */
  float excess; /* varied, over what the last frame's noise led one to expect */
  float fineness;
  float gain;
  float newness; /* the share of its detail that the past lacks */
  float fine_change; /* the changes' finest detail, over its own */
  float flatness; /* the share of its samples that equal the one below */
} Block;

INLINE bool
is_bare (Block block)
{
  return block.newness > 0.7f;
}

INLINE bool
is_solid (Block block)
{
  return block.newness < 0.35f;
}

/* In a noisy picture, detail that does not change at all is graphics, and a
 * calm block that is partly flat is clipped. */
INLINE bool
is_inert (Block block, int bin)
{
  return (is_solid (block) && bin == 0) ||
      (block.flatness > 0.4f && bin < GPU_CALM_BINS);
}

/* Whether a block that has changed speaks for a moving light (1) or against it
 * (-1). Light leaves the finest detail. But subtitles and hot pixels also last
 * through a cut, so blocks whose change is too large for light outvote them. */
INLINE int
vote_on_light (Block block)
{
  bool keeps_detail = block.fine_change < 0.6f;
  float brighter = block.level + fmax (block.rise, 0);

  if (fabs (block.rise) > 0.35f * brighter ||
      (!keeps_detail && block.varied > 8))
    return -1;
  return keeps_detail;
}

INLINE int
bin_of_variance (float variance)
{
  return GREATER (
      (as_int (variance) - as_int (LEAST_VARIANCE)) >> BIN_SHIFT, 0);
}

INLINE float
variance_of_bin (float bin)
{
  return as_float (as_int (LEAST_VARIANCE) + (int) (bin * (1 << BIN_SHIFT)));
}

INLINE void
count_variance (global int *bins, float variance)
{
  tally_one (bins + LESSER (bin_of_variance (variance), GPU_CHANGE_BINS - 1));
}

INLINE void
add_to_sum (global int *sum, float term)
{
  tally_add (sum, (int) rint (term * SUM_STEPS));
}

INLINE void
count_block (global GpuBandCounts *counts, Block block)
{
  int bin = bin_of_variance (block.varied);
  /* Noise beyond sigma must not stir the blocks as a cut does. */
  float stir =
      clamp (2 * block.rise / block.scale * rsqrt (fmax (block.varied, 1)),
          -1.0f, 1.0f);

  add_to_sum (&counts->stir, stir);
  add_to_sum (&counts->square_stir, stir * stir);
  /* Even coarse noise does not move a whole block, as a dissolve does. */
  if (bin >= GPU_CHANGE_BINS || block.common > fmax (2, 0.5f * block.varied)) {
    tally_one (&counts->changed);
    tally_add (&counts->relit, vote_on_light (block));
    return;
  }

  tally_one (&counts->steady);
  tally_one (counts->bins + bin);
  if (is_bare (block))
    tally_one (&counts->bare);
  if (is_solid (block))
    tally_one (&counts->solid);
  if (bin < GPU_CALM_BINS)
    tally_one (&counts->calm);
  if (is_inert (block, bin))
    tally_one (counts->inert + bin);
  add_to_sum (&counts->rise, block.rise);
  add_to_sum (&counts->fineness, block.fineness);
  add_to_sum (&counts->gain, block.gain);
}

INLINE int
count_blocks (global const GpuBandCounts *bands)
{
  int blocks = 0;

  for (int i = 0; i < GPU_BANDS; i++)
    blocks += bands[i].steady + bands[i].changed;
  return blocks;
}

INLINE int
count_solid_blocks (global const GpuBandCounts *bands)
{
  int blocks = 0;

  for (int i = 0; i < GPU_BANDS; i++)
    blocks += bands[i].solid;
  return blocks;
}

/* From 0 to 1, how surely some detail has lasted from the past. */
INLINE float
measure_solidity (int solid_blocks, int all)
{
  return ramp (solid_blocks / (0.015f * all + 1), 1, 2);
}

/* Of all the measured blocks. The constant keeps a few from deciding. */
INLINE float
get_share (int blocks, int all)
{
  return blocks / (all + 8.0f);
}

/* A way up a histogram. */
typedef struct {
  global const int *bins;
  int blocks;
  int bin;
  int below; /* blocks */
  int unused;
} Climb;

/* Goes on until this share of the blocks is below, and gives the bin with its
 * fraction. */
INLINE float
climb_to (Climb *climb, float share)
{
  float rank = share * climb->blocks;

  while (climb->bin < GPU_CHANGE_BINS - 1 &&
      climb->below + climb->bins[climb->bin] <= (int) rank)
    climb->below += climb->bins[climb->bin++];
  return climb->bin +
      (rank - climb->below) / GREATER (climb->bins[climb->bin], 1);
}

/* From 0 to 1, how much the changes look like noise. That is even: its lower
 * ranks spread over an octave, and a scene's over two. Coarse changes must pass
 * two more tests. Some blocks hold nothing else, whereas water resembles its
 * past. And they are no texture, such as grass, whose motion was not found. */
INLINE float
trust_as_noise (
    global const GpuBandCounts *counts, float octaves, float not_texture)
{
  float fineness = counts->fineness / (SUM_STEPS * (counts->steady + 1.0f));
  float plainness = ramp (counts->bare, 0, 0.1f * counts->steady + 1);

  return ramp (-octaves, -2, -1) *
      fmax (ramp (fineness, 0.45f, 0.65f), plainness * not_texture);
}

/* From 0 to 1. Samples of 16 bits often use a small part of their range, which
 * then tells nothing. */
INLINE float
get_faintness (float change)
{
  return IN_DEPTH < 16 ? ramp (change / BYTE_LEVEL, 20, 12) : 0;
}

typedef struct {
  float steady;
  float changed;
  float relit;
  float bare;
  float solid;
  float outliers; /* steady blocks that are far above the rest */
  float variance;
  float upper_variance; /* which a quieter part of the picture lowers less */
  /* The sums of GpuBandCounts. */
  float rise;
  float fineness;
  float gain;
  float stir_spread; /* the squares of the distances from their mean */
} Band;

/* They tell nothing of the noise at their brightness, so they count as having
 * sigma's. */
INLINE void
move_inert_blocks (global GpuBandCounts *counts)
{
  int moved = 0;

#pragma unroll
  for (int bin = 0; bin < GPU_CALM_BINS; bin++) {
    counts->bins[bin] -= counts->inert[bin];
    moved += counts->inert[bin];
  }
  counts->bins[bin_of_variance (0.9f)] += moved;
}

INLINE Band
read_band (global const GpuBandCounts *counts, float solidity, float symmetry,
    float sigma)
{
  const float step = 1.0f / SUM_STEPS;
  Climb climb = { counts->bins, counts->steady, 0, 0 };
  float low = climb_to (&climb, 0.1f);
  /* Under the median, since motion that was not followed adds to some blocks.
   */
  float typical = climb_to (&climb, 0.35f);
  float upper = climb_to (&climb, 0.6f);
  float octaves = (upper - low) / OCTAVE_BINS;
  float stir = step * counts->stir;
  Band band = {
    .steady = counts->steady,
    .changed = counts->changed,
    .relit = counts->relit,
    .bare = counts->bare,
    .solid = counts->solid,
    .variance = 1.1f * variance_of_bin (typical),
    .upper_variance = variance_of_bin (upper),
    .rise = step * counts->rise,
    .fineness = step * counts->fineness,
    .gain = step * counts->gain,
    .stir_spread = step * counts->square_stir -
        stir * stir / GREATER (counts->steady + counts->changed, 1),
  };
  /* Such a texture leaves no solid detail. Nor does a wall or a dim room, but
   * their changes are faint. */
  float not_texture =
      fmax (solidity, get_faintness (sigma * sqrt (band.variance)));

  if (band.variance > 1)
    band.variance = pow (band.variance,
        symmetry * trust_as_noise (counts, octaves, not_texture));
  for (int bin = bin_of_variance (4 * fmax (band.variance, 1));
       bin < GPU_CHANGE_BINS; bin++)
    band.outliers += counts->bins[bin];
  return band;
}
