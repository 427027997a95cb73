/* Makes the luma of a mosaic or of a packed format only as the search on strips
 * needs it. To write it all and read it back would cost more than the search.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/repack_row.cl"
#include "keys.cl"
#if FROM_MOSAIC
#include "../common/mosaic_strip.cl"
#endif

enum {
  IS_LAZY = FROM_MOSAIC | FROM_PACKED,
  ROWS_AT_ONCE = 4,
};

typedef struct {
  global const uchar *memory;
  const GpuLumaSource *layout;
  local Bytes *spare;
} LumaSource;

INLINE Surface
open_mosaic (LumaSource source)
{
  return open_surface (source.memory, source.layout->view,
      (GpuPacking){ IN_PITCH, IN_DEPTH, MOSAIC_BIG_ENDIAN });
}

INLINE void
unpack_area (LumaSource source, Surface luma, Range columns, Range rows)
{
  const GpuRepacking *plan = &source.layout->plan;
  int step = columns.first * IN_PITCH / plan->moves[0].step_bytes;
  int skipped = step * plan->moves[0].step_bytes;

  for (int y = rows.first; y < rows.end; y++)
    unpack_row (find_span (source.memory, source.layout->view,
                    step * plan->step_bytes, y),
        (Span){ cell_address (luma, 0, y) + skipped,
            columns.end * IN_PITCH - skipped },
        plan->step_bytes, &plan->moves[0], source.spare);
}

/* Fills in at least box of luma, and no other rows. */
INLINE void
develop (LumaSource source, Surface luma, GpuPickBox box)
{
  int left = source.layout->left, top = source.layout->top;
  Range columns = { left + box.left, left + box.right };
  Range rows = { top + box.top, top + box.bottom };

  luma.first_row = cell_address (luma, -left, -top);
#if FROM_MOSAIC
  convert_area (open_mosaic (source), luma, columns, rows);
#elif FROM_PACKED
  unpack_area (source, luma, columns, rows);
#endif
}

/* For a scan that has come to row y of its strip. Returns a surface that holds
 * that row, in one of the strip's first few, which stay in the cache. */
INLINE Surface
develop_row (LumaSource source, Surface luma, Range strip, int y)
{
  int passed = (y - strip.first) / ROWS_AT_ONCE * ROWS_AT_ONCE;

  luma.first_row = cell_address (luma, 0, -passed);
  if (y == strip.first + passed)
    develop (source, luma,
        (GpuPickBox){ 0, y, luma.width, LESSER (y + ROWS_AT_ONCE, strip.end) });
  return luma;
}

/* Every segment that a pick in the key's own segment may reach. */
INLINE void
develop_around (LumaSource source, Surface luma, Key key, int reach)
{
  int across = divide_up (reach, GPU_PICK_SEGMENT) * GPU_PICK_SEGMENT;
  GpuPickBox box = { key_x (key) - across, key_y (key) - reach,
    key_x (key) + GPU_PICK_SEGMENT + across, key_y (key) + reach + 1 };

  if (key_y (key) < luma.height)
    develop (source, luma,
        box_overlap (box, (GpuPickBox){ 0, 0, luma.width, luma.height }));
}
