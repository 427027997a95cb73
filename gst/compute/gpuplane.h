/* Copies and fills whole planes.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuqueue.h"

/* The frames have the same format and size. */
void gpu_copy_plane (
    GpuQueue *queue, const GpuFrame *in, const GpuFrame *out, int plane);
void gpu_copy_frame (GpuQueue *queue, const GpuFrame *in, const GpuFrame *out);

/* Fills the frame's extra chroma row from the one above it in its field. */
void gpu_repeat_last_chroma_row (GpuQueue *queue, const GpuFrame *frame);

void gpu_clear_frame (GpuQueue *queue, const GpuFrame *frame);

/* Makes neutral the chroma that shade.cl does not reach. */
void gpu_fill_neutral_chroma (GpuQueue *queue, const GpuFrame *frame);
