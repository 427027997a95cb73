/* Canny's thinning: from the map of strengths to weak and strong pixels.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/shuffles.cl"
#include "strength.cl"
#include "sweeps.cl"

/* A row of the map, and a mask that makes zeros of one outside the frame. */
typedef struct {
  global const strength *cells;
  ptrdiff_t mask; /* Rusticl loses the pointer in a struct with padding. */
} MapRow;

INLINE MapRow
find_row (global const strength *map, int width, int height, int y)
{
  bool is_inside = y >= 0 && y < height;

  return (MapRow){ map_row (map, width, is_inside ? y : 0), -is_inside };
}

/* x is a multiple of LANES, and step is -1, 0 or 1. */
INLINE strength_n
read_cells_at (MapRow row, ptrdiff_t x, int step)
{
#if TILED
  strength_n aligned = *(global const strength_n *) (row.cells + x);
  strength lanes[LANES + 2];

  lanes[0] = row.cells[x - 1];
  SPLIT (lanes, 1, aligned);
  lanes[LANES + 1] = row.cells[x + LANES];
  return (strength_n) (JOIN (lanes, 1 + step));
#else
  return UNALIGNED (global const, strength_n, row.cells + x + step);
#endif
}

/* Each cell's bit chooses between a and b. */
INLINE strength_n
choose (strength_n cells, int bit, strength_n a, strength_n b)
{
  strength_n signs = cells << (strength) (8 * sizeof (strength) - 1 - bit);

  if (sizeof (strength) != 4)
    return signs < (strength) 0 ? b : a;
  return CONVERT (STRENGTH,
      choose_by_sign (
          CONVERT (int, signs), CONVERT (int, a), CONVERT (int, b)));
}

/* The cell one step across the edge: in other, which is the row above for a
 * step of -1 and the row below for 1, or else in own. */
INLINE strength_n
step_across (MapRow own, MapRow other, ptrdiff_t x, int step, strength_n cells)
{
  strength_n beside = read_cells_at (own, x, step);
  strength_n upright = read_cells_at (other, x, 0);
  strength_n slanted = choose (cells, 0, read_cells_at (other, x, step),
      read_cells_at (other, x, -step));
  strength mask = other.mask;

  /* In the other form a GPU skips some lanes' loads, which scatters them. */
  if (TILED)
    return (cells & (strength) SECTOR_MASK) == (strength) SECTOR_HORIZONTAL
        ? beside
        : choose (cells, 1, upright, slanted) & mask;
  return choose (
      cells, 1, choose (cells, 0, beside, upright & mask), slanted & mask);
}

INLINE uint
to_bits (strength_n mask)
{
  return sizeof (strength) == 4 ? int_mask_to_bits (CONVERT (int, mask))
                                : mask_to_bits (CONVERT (short, mask));
}

/* The largest cells whose strengths do not exceed the thresholds. */
typedef struct {
  strength low;
  strength high;
} Thresholds;

INLINE strength
largest_cell (strength limit)
{
  const strength most = ((strength) 1 << (8 * sizeof (strength) - 3)) - 1;

  return LESSER (limit, most) << SECTOR_BITS | SECTOR_MASK;
}

/* Bits for the pixels above each threshold. */
typedef struct {
  uint candidates;
  uint strong;
} Peaks;

/* Keeps the strengths that peak across their edge. Of two equal ones side by
 * side or one above the other, the first stays. */
INLINE Peaks
thin (const MapRow *rows, ptrdiff_t x, Thresholds limits)
{
  strength_n cells = *(global const strength_n *) (rows[1].cells + x);
  /* Against these, the sector of another cell decides nothing. */
  strength_n least = cells & (strength) ~SECTOR_MASK;
  strength_n beyond = least + (strength) (SECTOR_MASK + 1);
  strength_n peaks = cells &
      (least > step_across (rows[1], rows[0], x, -1, cells)) &
      (choose (cells, 1, beyond, least) >
          step_across (rows[1], rows[2], x, 1, cells));

  return (Peaks){ to_bits (peaks > limits.low), to_bits (peaks > limits.high) };
}

typedef struct {
  global const strength *map;
  global uint *bitmaps;
  int width;
  int height;
  Thresholds limits;
} Thinning;

INLINE global uint *
find_word (const Thinning *job, int which, int word, int y)
{
  return bitmap (job->bitmaps, which, job->width, job->height) +
      y * count_words (job->width) + word;
}

/* count rows from y on, between the one above and the one below. */
INLINE void
find_rows (const Thinning *job, int y, int count, MapRow *rows)
{
#pragma unroll
  for (int i = 0; i < count + 2; i++)
    rows[i] = find_row (job->map, job->width, job->height, y + i - 1);
}

INLINE void
store_peaks (const Thinning *job, int word, int y, Peaks peaks)
{
  *find_word (job, GPU_CANNY_WEAK, word, y) = peaks.candidates & ~peaks.strong;
  *find_word (job, GPU_CANNY_STRONG, word, y) = peaks.strong;
  if (!STREAMS)
    *find_word (job, GPU_CANNY_EDGES, word, y) = peaks.strong;
}

enum {
  WORD_VECTORS = WORD / LANES,
  TILE_WORDS = GPU_CANNY_TILE_WORDS * GPU_CANNY_TILE_ROWS,
};

#if TILED
enum {
  ACROSS = GPU_CANNY_TILE_WORDS * WORD_VECTORS,
  ITEM_ROWS = 4,
};

/* Work-items side by side take a vector of a few rows each, and then put words
 * together. */
INLINE void
thin_my_share (const Thinning *job, local uchar *found)
{
  int words = count_words (job->width);
  int left = get_group_id (0) * GPU_CANNY_TILE_WORDS;
  int top = get_group_id (1) * GPU_CANNY_TILE_ROWS;

#pragma unroll 1
  for (uint i = my_item (); i < TILE_WORDS * WORD_VECTORS / ITEM_ROWS;
       i += items_in_group ()) {
    int x = left * WORD + i % ACROSS * LANES, first = i / ACROSS * ITEM_ROWS;
    MapRow rows[ITEM_ROWS + 2];

    find_rows (job, top + first, ITEM_ROWS, rows);
    /* With no branch between the rows, they share their loads. */
#pragma unroll
    for (int row = 0; row < ITEM_ROWS; row++) {
      Peaks peaks = thin (rows + row, x < job->width ? x : 0, job->limits);

      found[(first + row) * ACROSS + i % ACROSS] =
          x < job->width ? peaks.candidates | peaks.strong << LANES : 0;
    }
  }
  barrier (CLK_LOCAL_MEM_FENCE);

#pragma unroll 1
  for (uint i = my_item (); i < TILE_WORDS; i += items_in_group ()) {
    int word = left + i % GPU_CANNY_TILE_WORDS;
    int y = top + i / GPU_CANNY_TILE_WORDS;
    Peaks peaks = { 0, 0 };

#pragma unroll
    for (int v = 0; v < WORD_VECTORS; v++) {
      uint both = found[i * WORD_VECTORS + v];

      peaks.candidates |= both % (1 << LANES) << v * LANES;
      peaks.strong |= both >> LANES << v * LANES;
    }
    if (word < words && y < job->height)
      store_peaks (job, word, y, peaks);
  }
}
#else
enum {
  LISTED_VECTORS = 8 * sizeof (uint)
};

/* A bit for each of so many vectors that has a strength above low. */
INLINE uint
find_candidates (const Thinning *job, MapRow row, ptrdiff_t left, int vectors)
{
  uint found = 0;

#pragma unroll 1
  for (int v = 0; v < vectors; v++) {
    global const strength *cells = row.cells + left + v * LANES;

    prefetch_line (cells + 2 * map_stride (job->width));
    found |= (uint) (to_bits (*(global const strength_n *) cells >
                         job->limits.low) != 0)
        << v;
  }
  return found;
}

/* Often half of the vectors need no thinning. Listing the others first saves a
 * CPU from guessing which. */
INLINE void
thin_row (const Thinning *job, int y)
{
  global uint *weak = find_word (job, GPU_CANNY_WEAK, 0, y);
  global uint *strong = find_word (job, GPU_CANNY_STRONG, 0, y);
  int vectors = divide_up (job->width, LANES);
  MapRow rows[3];

  find_rows (job, y, 1, rows);
  for (int word = 0; word < count_words (job->width); word++)
    store_peaks (job, word, y, (Peaks){ 0, 0 });

  for (int first = 0; first < vectors; first += LISTED_VECTORS) {
    uint list = find_candidates (
        job, rows[1], first * LANES, LESSER (vectors - first, LISTED_VECTORS));

    for (; list; list &= list - 1) {
      size_t v = first + index_of_lowest_bit (list);
      int shift = v % WORD_VECTORS * LANES;
      Peaks peaks = thin (rows, v * LANES, job->limits);

      weak[v / WORD_VECTORS] |= (peaks.candidates & ~peaks.strong) << shift;
      strong[v / WORD_VECTORS] |= peaks.strong << shift;
      if (!STREAMS)
        *find_word (job, GPU_CANNY_EDGES, v / WORD_VECTORS, y) |= peaks.strong
            << shift;
    }
  }
}

INLINE void
thin_my_share (const Thinning *job, local uchar *unused)
{
  Range strip = my_strip (job->height);

  for (int y = strip.first; y < strip.end; y++)
    thin_row (job, y);

#if STREAMS
  int words = count_words (job->width);
  global uint *strong = find_word (job, GPU_CANNY_STRONG, 0, 0);
  global uint *edges = find_word (job, GPU_CANNY_EDGES, 0, 0);

  sweep_strip (find_word (job, GPU_CANNY_WEAK, 0, 0), strong, words, strip);
  for (int at = strip.first * words; at < strip.end * words; at += LANES)
    *(global uint_n *) (edges + at) = *(global const uint_n *) (strong + at);
#endif
}
#endif

kernel void
classify (global const strength *map, int width, int height, GpuInt64 own_low,
    GpuInt64 own_high, int auto_threshold, global const GpuFindings *findings,
    global uint *bitmaps, global int *is_unfinished)
{
  local uchar found[TILE_WORDS * WORD_VECTORS];
  Thresholds limits = { largest_cell (to_strength (own_low)),
    largest_cell (to_strength (own_high)) };

  if (auto_threshold)
    limits = (Thresholds){ largest_cell (findings->low),
      largest_cell (findings->high) };

  const Thinning job = { map, bitmaps, width, height, limits };

  if (get_global_id (0) == 0 && get_global_id (1) == 0)
    *is_unfinished = false;
  thin_my_share (&job, found);
}
