/* Copies and fills whole planes, as a part of other operations.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "compute/gpuoperation.h"

/* Adds the kernel that the next two take. */
GpuKernel *gpu_plane_add_copy (GpuOperation *operation);

/* The frames have the same format and size. */
void gpu_copy_plane (const GpuKernel *copy, GpuQueue *queue, const GpuFrame *in,
    const GpuFrame *out, int plane);
void gpu_copy_frame (const GpuKernel *copy, GpuQueue *queue, const GpuFrame *in,
    const GpuFrame *out);

/* Adds the kernel that the next takes, or none if the format has no chroma. */
GpuKernel *gpu_plane_add_fill (
    GpuOperation *operation, const GpuFormat *format);

/* Makes neutral the chroma that store_grey () of grey.cl does not reach. */
void gpu_fill_neutral_chroma (
    const GpuKernel *fill, GpuQueue *queue, const GpuFrame *frame);
