/* Moves samples between any format and planes of their own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gpuframe.h"
#include "gpuqueue.h"

/* The format with the same samples as stored, each component in a plane of its
 * own and in the host's byte order. With split_mosaic, a mosaic becomes its
 * four sites. */
GpuFormat gpu_format_make_planar (
    const GpuFormat *stored, gboolean split_mosaic);

/* kernel is unpack or pack of repack.cl, which says the direction. planar lies
 * in one buffer. components has a bit for each that is moved, alpha included.
 * Packing needs them all. */
void gpu_repack (const GpuKernel *kernel, GpuQueue *queue,
    const GpuFrame *stored, const GpuFrame *planar, guint components);

/* Packs planar's first plane as a grey picture. Any alpha is that of original,
 * which then has the format of stored. */
void gpu_pack_grey (const GpuKernel *pack, GpuQueue *queue,
    const GpuFrame *stored, const GpuFrame *planar, const GpuFrame *original);

/* For a kernel that unpacks the luma in stored's first plane by itself. */
GpuLumaSource gpu_repack_plan_luma (
    const GpuFrame *stored, const GpuFrame *planar);
