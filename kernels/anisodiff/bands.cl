/* The histogram of changes in one band of brightness.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/lanes.cl"
#include "arguments.h"

/* A block's variance, relative to the frame's noise, is binned by the leading
 * bits of its float: 4 bins an octave, from 1/16 to 256. */
#define LEAST_VARIANCE 0.0625f
/* A block with this many times the variance of the noise has changed. */
#define CHANGED_VARIANCE 4
enum {
  BIN_SHIFT = 21,
  OCTAVE_BINS = 4,
  /* No noise looks like what has changed in these blocks. */
  CHANGED_BIN = GPU_CHANGE_BINS - 1,
  /* Sums over all other blocks. Whole numbers add up the same in any order. */
  RISE_WORD = GPU_CHANGE_BINS,
  FINENESS_WORD,
  BARE_WORD, /* counts the blocks whose detail is all new, as noise is */
  SUM_STEPS = 256,
};

typedef struct {
  float steady; /* blocks */
  float changed; /* the other blocks */
  float outliers; /* steady blocks that are far above the rest */
  float variance;
  float rise; /* the sum of the steady blocks' mean changes, in sigmas */
  float fineness; /* the sum of theirs; see measure_changes () */
} Band;

INLINE int
bin_of_variance (float variance)
{
  int bin = (as_int (variance) - as_int (LEAST_VARIANCE)) >> BIN_SHIFT;

  return LESSER (GREATER (bin, 0), (int) CHANGED_BIN);
}

INLINE float
variance_of_bin (float bin)
{
  return as_float (as_int (LEAST_VARIANCE) + (int) (bin * (1 << BIN_SHIFT)));
}

/* The bin in which this many blocks have been passed, with its fraction. */
INLINE float
find_rank (global const uint *histogram, float rank)
{
  int bin = 0;

  while (bin < CHANGED_BIN - 1 && rank >= histogram[bin])
    rank -= histogram[bin++];
  return bin + rank / GREATER (histogram[bin], 1u);
}

/* Takes a rank below the median, because motion that was not followed adds to
 * some blocks. More noise than one frame shows must pass two tests. It is even:
 * noise spreads the lower ranks over an octave, and a scene over two. And some
 * blocks hold nothing else, whereas water or leaves resemble their past. */
INLINE float
estimate_variance (global const uint *histogram, float blocks)
{
  float variance =
      1.1f * variance_of_bin (find_rank (histogram, 0.35f * blocks));
  float octaves = (find_rank (histogram, 0.6f * blocks) -
                      find_rank (histogram, 0.1f * blocks)) /
      OCTAVE_BINS;
  float trust = clamp (2 - octaves, 0.0f, 1.0f) *
      fmin (histogram[BARE_WORD] / (0.1f * blocks + 1), 1);

  return variance > 1 ? pow (variance, trust) : variance;
}

/* A camera's noise grows slowly, so what is far above known_variance is a new
 * scene, however even. */
INLINE Band
read_band (global const uint *histogram, float known_variance)
{
  Band band = {
    .changed = histogram[CHANGED_BIN],
    .rise = (float) (int) histogram[RISE_WORD] / SUM_STEPS,
    .fineness = (float) histogram[FINENESS_WORD] / SUM_STEPS,
  };

  for (int bin = 0; bin < CHANGED_BIN; bin++)
    band.steady += histogram[bin];
  band.variance =
      fmin (estimate_variance (histogram, band.steady), 1.5f * known_variance);

  int first_outlier = bin_of_variance (
      CHANGED_VARIANCE * clamp (band.variance, 1.0f, known_variance));
  for (int bin = first_outlier; bin < CHANGED_BIN; bin++)
    band.outliers += histogram[bin];
  return band;
}
