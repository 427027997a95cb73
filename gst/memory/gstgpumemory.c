/* GstMemory on an OpenCL device, which the host can map like any other.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstgpumemory.h"

/* A pool discards a buffer whose memory a shallow copy still holds, as happens
 * to every frame after a tee. Spares save allocating each of them anew. */
#define MAX_SPARES 4

struct _GstGpuAllocator {
  GstAllocator parent;
  GpuDevice *device;
  GWeakRef owner;
  GstGpuFailureFunc on_failure;
  /* Under the object lock. */
  GQueue spares;
  gboolean is_retired;
};

typedef struct {
  GstMemory parent;
  GpuBuffer *buffer; /* a shared memory borrows its parent's */
} GstGpuMemory;

#define BUFFER_OF(memory) (((GstGpuMemory *) (memory))->buffer)

G_DEFINE_TYPE (GstGpuAllocator, gst_gpu_allocator, GST_TYPE_ALLOCATOR)

static void
report_failure (GstAllocator *allocator, const GError *error)
{
  GstGpuAllocator *self = GST_GPU_ALLOCATOR (allocator);
  g_autoptr (GstElement) owner = g_weak_ref_get (&self->owner);

  if (owner)
    self->on_failure (owner, self->device, error);
}

static gpointer
gst_gpu_memory_map (
    GstMemory *memory, G_GNUC_UNUSED gsize maxsize, GstMapFlags flags)
{
  g_autoptr (GError) error = NULL;
  gpointer data =
      gpu_buffer_map (BUFFER_OF (memory), (flags & GST_MAP_WRITE) != 0, &error);

  if (!data)
    report_failure (memory->allocator, error);
  return data;
}

static void
gst_gpu_memory_unmap (GstMemory *memory)
{
  g_autoptr (GError) error = NULL;

  if (!gpu_buffer_unmap (BUFFER_OF (memory), &error))
    report_failure (memory->allocator, error);
}

static GstMemory *
gst_gpu_memory_share (GstMemory *memory, gssize offset, gssize size)
{
  GstMemory *parent = memory->parent ? memory->parent : memory;
  GstGpuMemory *shared = g_new (GstGpuMemory, 1);

  gst_memory_init (&shared->parent,
      GST_MINI_OBJECT_FLAGS (parent) | GST_MINI_OBJECT_FLAG_LOCK_READONLY,
      memory->allocator, parent, memory->maxsize, memory->align,
      memory->offset + offset,
      size == -1 ? memory->size - offset : (gsize) size);
  shared->buffer = BUFFER_OF (memory);
  return &shared->parent;
}

/* Copies are made for the host to write to, so they are system memory. */
static GstMemory *
gst_gpu_memory_copy (GstMemory *memory, gssize offset, gssize size)
{
  gsize length = size == -1 ? memory->size - offset : (gsize) size;
  GstMapInfo map;
  GstMapInfo copy_map;
  GstMemory *copy;

  if (!gst_memory_map (memory, &map, GST_MAP_READ))
    return NULL;
  copy = gst_allocator_alloc (
      NULL, length, &(GstAllocationParams){ .align = memory->align });
  if (copy && gst_memory_map (copy, &copy_map, GST_MAP_WRITE)) {
    memcpy (copy_map.data, map.data + offset, length);
    gst_memory_unmap (copy, &copy_map);
  }
  gst_memory_unmap (memory, &map);
  return copy;
}

static GpuBuffer *
take_spare (GstGpuAllocator *self, gsize size, gsize alignment)
{
  GpuBuffer *spare;

  GST_OBJECT_LOCK (self);
  spare = g_queue_pop_head (&self->spares);
  GST_OBJECT_UNLOCK (self);

  if (spare &&
      (gpu_buffer_get_size (spare) != size ||
          gpu_buffer_get_alignment (spare) != alignment))
    g_clear_pointer (&spare, gpu_buffer_free);
  return spare;
}

static GstMemory *
gst_gpu_allocator_alloc (
    GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GstGpuAllocator *self = GST_GPU_ALLOCATOR (allocator);
  gsize maxsize = params->prefix + size + params->padding;
  gboolean needs_zeros =
      (params->flags &
          (GST_MEMORY_FLAG_ZERO_PREFIXED | GST_MEMORY_FLAG_ZERO_PADDED)) != 0;
  g_autoptr (GError) error = NULL;
  GstGpuMemory *memory;
  GpuBuffer *buffer;

  if (maxsize == 0)
    return gst_allocator_alloc (NULL, size, params);

  buffer = needs_zeros ? NULL : take_spare (self, maxsize, params->align + 1);
  if (!buffer)
    buffer = gpu_buffer_new_aligned (
        self->device, maxsize, params->align + 1, &error);
  if (!buffer) {
    report_failure (allocator, error);
    return NULL;
  }

  memory = g_new (GstGpuMemory, 1);
  gst_memory_init (&memory->parent, params->flags, allocator, NULL, maxsize,
      params->align, params->prefix, size);
  memory->buffer = buffer;
  return &memory->parent;
}

static void
gst_gpu_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  GstGpuAllocator *self = GST_GPU_ALLOCATOR (allocator);
  GpuBuffer *buffer = memory->parent ? NULL : BUFFER_OF (memory);

  GST_OBJECT_LOCK (self);
  if (buffer && !self->is_retired && self->spares.length < MAX_SPARES)
    g_queue_push_head (&self->spares, g_steal_pointer (&buffer));
  GST_OBJECT_UNLOCK (self);

  g_clear_pointer (&buffer, gpu_buffer_free);
  g_free (memory);
}

static void
stop_keeping_spares (GstGpuAllocator *self)
{
  GQueue spares;

  GST_OBJECT_LOCK (self);
  self->is_retired = TRUE;
  spares = self->spares;
  g_queue_init (&self->spares);
  GST_OBJECT_UNLOCK (self);

  g_queue_clear_full (&spares, (GDestroyNotify) gpu_buffer_free);
}

static void
gst_gpu_allocator_finalize (GObject *object)
{
  GstGpuAllocator *self = GST_GPU_ALLOCATOR (object);

  stop_keeping_spares (self);
  g_weak_ref_clear (&self->owner);
  gpu_device_unref (self->device);
  G_OBJECT_CLASS (gst_gpu_allocator_parent_class)->finalize (object);
}

static void
gst_gpu_allocator_class_init (GstGpuAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_gpu_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_gpu_allocator_alloc;
  GST_ALLOCATOR_CLASS (klass)->free = gst_gpu_allocator_free;
}

static void
gst_gpu_allocator_init (GstGpuAllocator *self)
{
  GstAllocator *allocator = GST_ALLOCATOR (self);

  allocator->mem_type = "OpenCLMemory";
  allocator->mem_map = gst_gpu_memory_map;
  allocator->mem_unmap = gst_gpu_memory_unmap;
  allocator->mem_share = gst_gpu_memory_share;
  allocator->mem_copy = gst_gpu_memory_copy;
}

GstAllocator *
gst_gpu_allocator_new (
    GpuDevice *device, GstElement *owner, GstGpuFailureFunc on_failure)
{
  GstGpuAllocator *self = g_object_new (GST_TYPE_GPU_ALLOCATOR, NULL);

  self->device = gpu_device_ref (device);
  self->on_failure = on_failure;
  g_weak_ref_init (&self->owner, owner);
  return gst_object_ref_sink (self);
}

void
gst_gpu_allocator_retire (GstAllocator *allocator)
{
  stop_keeping_spares (GST_GPU_ALLOCATOR (allocator));
  gst_object_unref (allocator);
}

GpuBuffer *
gst_gpu_memory_get_buffer (GstMemory *memory, GpuDevice *device)
{
  if (!GST_IS_GPU_ALLOCATOR (memory->allocator) ||
      GST_GPU_ALLOCATOR (memory->allocator)->device != device)
    return NULL;
  return BUFFER_OF (memory);
}
