/* Moves samples between one plane of any format and planes of their own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "grid.cl"
#include "samples.cl"

/* All of the layout is in the arguments, so one build serves every format. Each
 * field is a loop over a row, which stays in the cache for the next. */

#define BYTES ((GpuPacking){ 1, 8, false, false })

/* A field's samples in one row. */
typedef struct {
  global uchar *cells;
  global uchar *samples;
  size_t first;
  size_t vectors_end; /* up to here they go a vector at a time */
  size_t end;
} Run;

INLINE Run
open_run (Surface packed, global const uchar *planar, GpuField field,
    Range blocks, int y)
{
  int first = blocks.first * field.in_block;
  int end = LESSER (blocks.end * field.in_block, field.n_samples);
  bool has_vectors = !TILED && field.pitch <= 8 &&
      popcount (field.pitch) == 1 && field.sample_step == 1;
  int whole = has_vectors ? LESSER (end, packed.width / field.pitch) : 0;

  return (Run){ cell_address (packed, 0, y),
    (global uchar *) planar + field.planar_offset +
        (size_t) y * field.planar_stride,
    first, GREATER (whole / LANES * LANES, first), GREATER (end, first) };
}

#define SWAP_IF(condition, words) \
  ((condition) ? (words) >> (ushort) 8 | (words) << (ushort) 8 : (words))

/* The two bytes from field.byte on, of each of LANES cells. */
INLINE ushort_n
load_words (global const uchar *cells, GpuField field)
{
  uint_n quads;

  if (field.pitch == 1)
    return CONVERT (ushort, UNALIGNED (global const, uchar_n, cells));
  if (field.pitch == 2)
    return UNALIGNED (global const, ushort_n, cells) >>
        (ushort) (8 * field.byte);

  quads = UNALIGNED (global const, uint_n, cells);
  if (field.pitch == 8) {
    uint_n more = UNALIGNED (global const, uint_n, cells + sizeof quads);

    quads = field.byte < 4 ? (uint_n) (quads.even, more.even)
                           : (uint_n) (quads.odd, more.odd);
  }
  return CONVERT (ushort, quads >> (uint) (field.byte % 4 * 8));
}

/* Sets their bits there. */
INLINE void
merge_words (global uchar *cells, GpuField field, ushort_n words)
{
  uint_n quads = CONVERT (uint, words) << (uint) (field.byte % 4 * 8);

  if (field.pitch == 1) {
    UNALIGNED (global, uchar_n, cells) = CONVERT (uchar, words);
  } else if (field.pitch == 2) {
    UNALIGNED (global, ushort_n, cells) |= words << (ushort) (8 * field.byte);
  } else if (field.pitch == 4) {
    UNALIGNED (global, uint_n, cells) |= quads;
  } else {
    uint_n keep = AS (uint, LANE_INDEX (int) % 2 == field.byte / 4);
    uint_n low = 0, high = 0;

    low.even = low.odd = quads.lo;
    high.even = high.odd = quads.hi;
    UNALIGNED (global, uint_n, cells) |= low & keep;
    UNALIGNED (global, uint_n, cells + sizeof quads) |= high & keep;
  }
}

INLINE void
unpack_run (Run run, GpuField field, int word_bytes, bool swaps)
{
  size_t pitch = field.pitch, step = field.sample_step * word_bytes;
  global const uchar *words = run.cells + field.byte;

  for (size_t i = run.first; i < run.vectors_end; i += LANES) {
    ushort_n found = load_words (run.cells + i * pitch, field);

    if (word_bytes == 1)
      UNALIGNED (global, uchar_n, run.samples + i) = CONVERT (uchar, found);
    else
      UNALIGNED (global, ushort_n, run.samples + 2 * i) =
          SWAP_IF (swaps, found) >> (ushort) field.shift & (ushort) field.mask;
  }
#pragma unroll 4
  for (size_t i = run.vectors_end; i < run.end; i++) {
    if (word_bytes == 1) {
      run.samples[i * step] = words[i * pitch];
    } else {
      ushort word = UNALIGNED (global const, ushort, words + i * pitch);

      *(global ushort *) (run.samples + i * step) =
          (ushort) SWAP_IF (swaps, word) >> field.shift & field.mask;
    }
  }
}

INLINE void
pack_run (Run run, GpuField field, int word_bytes, bool swaps)
{
  size_t pitch = field.pitch, step = field.sample_step * word_bytes;
  global uchar *words = run.cells + field.byte;

  for (size_t i = run.first; i < run.vectors_end; i += LANES) {
    ushort_n placed = word_bytes == 1
        ? CONVERT (ushort, UNALIGNED (global const, uchar_n, run.samples + i))
        : UNALIGNED (global const, ushort_n, run.samples + 2 * i)
            << (ushort) field.shift;

    merge_words (run.cells + i * pitch, field, SWAP_IF (swaps, placed));
  }
#pragma unroll 4
  for (size_t i = run.vectors_end; i < run.end; i++) {
    if (word_bytes == 1) {
      words[i * pitch] = run.samples[i * step];
    } else {
      ushort word = *(global const ushort *) (run.samples + i * step)
          << field.shift;

      UNALIGNED (global, ushort, words + i * pitch) |= SWAP_IF (swaps, word);
    }
  }
}

/* Constant arguments give each kind of word a loop of its own. */
kernel void
unpack (global const uchar *packed, GpuView view, global uchar *planar,
    GpuBlockLayout layout)
{
  Surface from = open_surface (packed, view, BYTES);
  Range rows = my_rows (from.height), blocks = my_columns (layout.n_blocks, 1);

  for (int y = rows.first; y < rows.end; y++) {
    for (int i = 0; i < layout.n_fields; i++) {
      GpuField field = layout.fields[i];
      Run run = open_run (from, planar, field, blocks, y);

      if (layout.word_bytes == 1)
        unpack_run (run, field, 1, false);
      else if (layout.big_endian)
        unpack_run (run, field, 2, true);
      else
        unpack_run (run, field, 2, false);
    }
  }
}

kernel void
pack (global uchar *packed, GpuView view, global const uchar *planar,
    GpuBlockLayout layout)
{
  Surface to = open_surface (packed, view, BYTES);
  Range rows = my_rows (to.height), blocks = my_columns (layout.n_blocks, 1);

  for (int y = rows.first; y < rows.end; y++) {
    global uchar *row = cell_address (to, 0, y);
    int x = blocks.first * layout.block_bytes;
    int row_end = LESSER (blocks.end * layout.block_bytes, to.width);

    for (; !TILED && x + (int) sizeof (ushort_n) <= row_end;
         x += sizeof (ushort_n))
      UNALIGNED (global, ushort_n, row + x) = 0;
    for (; x < row_end; x++)
      row[x] = 0;

    for (int i = 0; i < layout.n_fields; i++) {
      GpuField field = layout.fields[i];
      Run run = open_run (to, planar, field, blocks, y);

      if (layout.word_bytes == 1)
        pack_run (run, field, 1, false);
      else if (layout.big_endian)
        pack_run (run, field, 2, true);
      else
        pack_run (run, field, 2, false);
    }
  }
}
