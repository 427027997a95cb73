/* The last stage of either search on a GPU: picking from the keys of tiles.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpusearch.h"

/* Tiles of 1 << shift pixels each way. */
GpuPickTiles gpu_tiles_cover (int width, int height, int shift);

/* pick is a kernel around greedy_tile.cl, and details its last argument. */
void gpu_tiles_pick (GpuQueue *queue, const GpuKernel *pick,
    const GpuSearch *search, GpuPickTiles tiles, cl_mem keys, cl_mem details);
