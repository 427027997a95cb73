/* Blends a colour over a picture, by a map of its edges.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuqueue.h"

/* The map, for a kernel to fill: a GRAY16 frame like this one, in scratch. */
GpuFrame gpu_overlay_get_map (GpuQueue *queue, const GpuFrame *like);

/* out has the format of in, or a grey one. */
void gpu_overlay (GpuQueue *queue, const GpuFrame *in, const GpuFrame *map,
    guint32 argb, const GpuFrame *out);
