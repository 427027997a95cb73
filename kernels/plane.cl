/* Copies and fills whole planes. Their views are in bytes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "samples.cl"

kernel void
copy_plane (
    global const uchar *source, GpuView from, global uchar *target, GpuView to)
{
  FOR_EACH_ROW (y, to.height) {
    global const uchar *in = ROW (source, from, y);
    global uchar *out = ROW (target, to, y);

    FOR_EACH_COLUMN (x, to.width, 16) {
      if (x + 16 <= to.width)
        write16 (out + x, read16 (in + x));
      else
        for (int i = x; i < to.width; i++)
          out[i] = in[i];
    }
  }
}

kernel void
fill_plane (global uchar *target, GpuView to, uint pattern)
{
  FOR_EACH_ROW (y, to.height) {
    global uchar *out = ROW (target, to, y);

    FOR_EACH_COLUMN (x, to.width, 16) {
      if (x + 16 <= to.width)
        write16 (out + x, as_uchar16 ((uint4) pattern));
      else
        for (int i = x; i < to.width; i++)
          out[i] = pattern >> 8 * (i % 4);
    }
  }
}
