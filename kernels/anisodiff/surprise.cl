/* Tells the changes of the scene from those of its noise.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "hidden.cl"
#include "padded.cl"

/* A run of samples above each other shares one gain, which saves most of the
 * work. Its window is 5 columns wide, and has a row more above and below. */
enum {
  RUN = GPU_RUN_ROWS,
  WINDOW_PIXELS = 5 * (RUN + 2),
};

/* The changes in each column of a stretch's windows, with a vector more at each
 * end. */
typedef struct {
  float_n sum[STRETCH + 2];
  float_n squares[STRETCH + 2];
  /* Of the run's own rows. */
  float_n highest[STRETCH + 2];
  float_n lowest[STRETCH + 2];
} Columns;

INLINE void
add_down (Columns *columns, int v, Picture changes, int x, int top)
{
  float_n sum = -0.0f, squares = -0.0f, highest = 0, lowest = 0;

#pragma unroll
  for (int i = -1; i <= RUN; i++) {
    float_n change = fill_holes (real_changes (*vector_at (changes, x,
                                     nearest_row (changes.shape, top + i))),
        0);

    sum += change;
    squares += change * change;
    if (i >= 0 && i < RUN) {
      highest = i == 0 ? change : GREATER (highest, change);
      lowest = i == 0 ? change : LESSER (lowest, change);
    }
  }
  columns->sum[v] = sum;
  columns->squares[v] = squares;
  columns->highest[v] = highest;
  columns->lowest[v] = lowest;
}

INLINE float_n
add_across (const float_n *middle)
{
  float_n sum = *middle;
#if TILED
  float lanes[3 * LANES];

#pragma unroll
  for (int i = 0; i < 3; i++)
    SPLIT (lanes, i * LANES, middle[i - 1]);
#endif

#pragma unroll
  for (int i = 1; i <= 2; i++)
#if TILED
    sum += (float_n) (JOIN (lanes, LANES - i)) +
        (float_n) (JOIN (lanes, LANES + i));
#else
    sum += UNALIGNED (private const, float_n, (const float *) middle - i) +
        UNALIGNED (private const, float_n, (const float *) middle + i);
#endif
  return sum;
}

INLINE float_n
excess (float_n value, float allowed)
{
  return GREATER (value - allowed, (float_n) 0);
}

/* The changes in a window. */
typedef struct {
  float_n sum;
  float_n squares;
  float_n highest;
  float_n lowest;
} Window;

INLINE Window
read_window (const Columns *columns, int v)
{
  return (Window){ add_across (columns->sum + v),
    add_across (columns->squares + v), columns->highest[v],
    columns->lowest[v] };
}

/* The changes that are left if the past is made brighter by light. */
INLINE Window
relight (Window window, float_n light)
{
  return (Window){ window.sum - WINDOW_PIXELS * light,
    window.squares + light * (WINDOW_PIXELS * light - 2 * window.sum),
    window.highest - light, window.lowest - light };
}

/* How far the scene itself has changed, in variances of what noise alone would
 * change; per_variance is one over that. Three tests see different things: the
 * squares in a window find detail that moved, its sum finds faint light and
 * shade, and the largest square in the run finds a dot. sum_weight is below 1
 * for noise that neighbours share, which adds up faster. Where the past lags,
 * some change is certain, and less of it passes for noise. */
INLINE float_n
get_surprise (Window window, float_n per_variance, float sum_weight,
    float patience, float lag)
{
  float_n per_window = per_variance * (1.0f / WINDOW_PIXELS);
  float_n largest = GREATER (window.highest, -window.lowest);
  float_n surprise = 0.14f * lag +
      0.6f *
          excess (window.squares * per_window,
              1.1f + 0.18f * patience * (1 - lag)) +
      0.1f *
          excess (window.sum * window.sum * per_window * sum_weight,
              2.5f * patience) +
      0.1f * excess (largest * largest * per_variance, 10 + 2 * patience);

  /* The square leaves nothing of the past after a clear change. */
  surprise = LESSER (surprise, (float_n) 1e4f);
  return surprise + 0.4f * surprise * surprise;
}
