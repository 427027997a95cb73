/* The gradient of blurred planes: as a picture, or as a map of strengths.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "../common/grey.cl"
#include "planes.cl"

/* With GPU_OUTPUT_CANNY the target is the map. */
kernel void
shade_gradient (global const uchar *source, GpuView source_view,
    global uchar *target, GpuView target_view, GpuShading shading,
    global const GpuFindings *findings, int border, global const float *memory,
    GpuBlurred planes)
{
  /* Only alpha is read, and then both have the same format. */
  Surface from = open_surface (source, source_view, OUT);
  Surface to = open_surface (target, target_view, OUT);
  Range rows = my_view_rows (from.height),
        columns = my_columns (from.width, LANES);

  shading = complete_shading (shading, findings);
  for (int y = rows.first; y < rows.end; y++) {
    MaskRows mask = find_mask_rows (memory, &planes, border, y);

    for (int x = columns.first; x < columns.end; x += LANES) {
      Gradient g = gradient_at (&mask, x);

      if (OUTPUT == GPU_OUTPUT_CANNY)
        store_in_map (target, from.width, x, y, g.x, g.y);
      else
        store_grey (from, to, x, y, level_of (g.x, g.y, shading));
    }
  }
}
