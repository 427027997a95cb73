/* Copies and fills whole planes, as a part of other operations.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuoperation.h"

/* Adds the kernel that the next three take. */
GpuKernel *gpu_plane_add_copy (GpuOperation *operation);

/* Takes two results of gpu_frame_get_plane () of the same size. */
void gpu_copy_bytes (
    const GpuKernel *copy, GpuQueue *queue, GpuSurface from, GpuSurface to);
/* The frames have the same format and size. */
void gpu_copy_plane (const GpuKernel *copy, GpuQueue *queue, const GpuFrame *in,
    const GpuFrame *out, int plane);
void gpu_copy_frame (const GpuKernel *copy, GpuQueue *queue, const GpuFrame *in,
    const GpuFrame *out);

/* For the chroma that store_grey () of grey.cl does not reach. */
GpuFill gpu_plan_neutral_chroma (const GpuFrame *frame);

/* Adds the kernel that the next takes, or none if the format has no chroma. */
GpuKernel *gpu_plane_add_fill (
    GpuOperation *operation, const GpuFormat *format);

/* The frame is an output, and so lies in one buffer. */
void gpu_fill_planes (const GpuKernel *kernel, GpuQueue *queue,
    const GpuFrame *frame, const GpuFill *fill);
