/* A device's programs, each built once and on a thread of its own.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* For MAP_ANONYMOUS. */
#define _DEFAULT_SOURCE

#include "gpuprogram.h"
#include "gpudiskcache.h"

#include <stdlib.h>
#include <sys/mman.h>

#define COMPILER_BYTES ((gsize) 256 << 20)
/* PoCL writes a binary into this much, and does not check that it got it. */
#define BINARY_BYTES ((gsize) 256 << 20)

struct _GpuProgramCache {
  cl_context context;
  const GpuDeviceInfo *info;
  GHashTable *programs;
};

struct _GpuProgram {
  cl_context context;
  GpuDeviceInfo info;
  const char *source;
  char *options;

  GpuTask *build;
  /* The build's, until it is done. */
  cl_program handle;
  gboolean store_at_exit;

  GHashTable *warm_kernels;
};

/* Guards the tables and this list, and is never held across a driver's call. */
static GMutex lock;
static GSList *to_store_at_exit;

/* Not malloc, which under MALLOC_PERTURB_ would write to every page. */
static gboolean
has_room (gsize size)
{
  void *room = mmap (
      NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  return room != MAP_FAILED && munmap (room, size) == 0;
}

gboolean
gpu_has_room_to_compile (GError **error)
{
  return gpu_check (
      has_room (COMPILER_BYTES) ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY,
      "build the OpenCL kernels", error);
}

static char *
get_disk_key (const GpuProgram *program)
{
  return g_strjoin ("\n", program->info.name, program->info.version,
      program->info.driver_version, program->options, program->source, NULL);
}

static cl_int
compile (const GpuProgram *program, cl_program handle)
{
  return clBuildProgram (
      handle, 1, &program->info.id, program->options, NULL, NULL);
}

static cl_program
load_binary (const GpuProgram *program)
{
  g_autofree char *key = get_disk_key (program);
  g_autoptr (GBytes) binary = gpu_disk_cache_load (key);
  const unsigned char *data;
  cl_program handle;
  size_t size;

  if (!binary)
    return NULL;
  data = g_bytes_get_data (binary, &size);
  handle = clCreateProgramWithBinary (
      program->context, 1, &program->info.id, &size, &data, NULL, NULL);
  if (handle && compile (program, handle) != CL_SUCCESS)
    g_clear_pointer (&handle, clReleaseProgram);
  return handle;
}

/* In an application's context of several devices, the questions get no answer
 * that fits, and nothing is stored. */
static void
store_binary (const GpuProgram *program)
{
  g_autofree char *key = get_disk_key (program);
  g_autoptr (GBytes) binary = NULL;
  unsigned char *data;
  size_t size = 0;

  if (!gpu_disk_cache_is_writable () ||
      !has_room (COMPILER_BYTES + BINARY_BYTES) ||
      clGetProgramInfo (program->handle, CL_PROGRAM_BINARY_SIZES, sizeof size,
          &size, NULL) != CL_SUCCESS ||
      size == 0)
    return;

  data = g_malloc0 (size);
  binary = g_bytes_new_take (data, size);
  if (clGetProgramInfo (program->handle, CL_PROGRAM_BINARIES, sizeof data,
          &data, NULL) == CL_SUCCESS)
    gpu_disk_cache_store (key, binary);
}

static void
store_binaries_at_exit (void)
{
  GSList *programs;

  if (!gpu_tasks_are_ours ())
    return;
  gpu_tasks_join ();
  g_mutex_lock (&lock);
  programs = g_steal_pointer (&to_store_at_exit);
  g_mutex_unlock (&lock);

  for (GSList *link = programs; link; link = link->next)
    store_binary (link->data);
  g_slist_free_full (programs, (GDestroyNotify) gpu_program_unref);
}

static void
set_build_error (const GpuProgram *program, GError **error)
{
  g_autofree char *log = NULL;
  g_autofree char *text = NULL;
  size_t size = 0;

  clGetProgramBuildInfo (
      program->handle, program->info.id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  log = g_malloc0 (size + 1);
  clGetProgramBuildInfo (
      program->handle, program->info.id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  text = g_utf8_make_valid (log, -1);
  g_set_error (error, GPU_ERROR, GPU_ERROR_BUILD,
      "Could not build the OpenCL kernels for %s: CL_BUILD_PROGRAM_FAILURE. Options: %s. Build log:\n%s",
      program->info.name, program->options, text);
}

static gboolean
build (gpointer data, G_GNUC_UNUSED GpuCancel abandoned, GError **error)
{
  GpuProgram *program = data;
  gint64 start = g_get_monotonic_time ();
  cl_int status;

  program->handle = load_binary (program);
  if (program->handle) {
    gpu_log ("Loaded a program from the disk cache: %s", program->options);
    return TRUE;
  }

  if (!gpu_has_room_to_compile (error))
    return FALSE;
  program->handle = clCreateProgramWithSource (
      program->context, 1, &program->source, NULL, &status);
  if (!gpu_check (status, "load the OpenCL kernels", error))
    return FALSE;
  status = compile (program, program->handle);
  if (status == CL_BUILD_PROGRAM_FAILURE)
    set_build_error (program, error);
  if (!gpu_check (status, "build the OpenCL kernels", error)) {
    g_clear_pointer (&program->handle, clReleaseProgram);
    return FALSE;
  }
  gpu_log ("Built a program in %" G_GINT64_FORMAT " ms: %s",
      (g_get_monotonic_time () - start) / 1000, program->options);

  if (program->info.binaries_may_abort)
    return TRUE;
  if (program->info.binaries_cost_a_build)
    program->store_at_exit = gpu_disk_cache_is_writable ();
  else
    store_binary (program);
  return TRUE;
}

static void
clear_program (gpointer data)
{
  GpuProgram *program = data;

  gpu_task_release (program->build);
  g_clear_pointer (&program->handle, clReleaseProgram);
  g_hash_table_unref (program->warm_kernels);
  g_free (program->options);
}

void
gpu_program_unref (GpuProgram *program)
{
  g_atomic_rc_box_release_full (program, clear_program);
}

GpuProgramCache *
gpu_program_cache_new (cl_context context, const GpuDeviceInfo *info)
{
  GpuProgramCache *cache = g_new (GpuProgramCache, 1);

  *cache = (GpuProgramCache){ context, info,
    g_hash_table_new_full (
        g_str_hash, g_str_equal, g_free, (GDestroyNotify) gpu_program_unref) };
  return cache;
}

void
gpu_program_cache_free (GpuProgramCache *cache)
{
  GHashTableIter iter;
  gpointer program;

  /* A program would keep its context, which may be an application's. */
  g_mutex_lock (&lock);
  g_hash_table_iter_init (&iter, cache->programs);
  while (g_hash_table_iter_next (&iter, NULL, &program)) {
    if (g_slist_find (to_store_at_exit, program)) {
      to_store_at_exit = g_slist_remove (to_store_at_exit, program);
      gpu_program_unref (program);
    }
  }
  g_mutex_unlock (&lock);

  g_hash_table_unref (cache->programs);
  g_free (cache);
}

GpuProgram *
gpu_program_cache_get (
    GpuProgramCache *cache, const char *source, const char *options)
{
  GPU_LOCK_UNTIL_RETURN (&lock);
  g_autofree char *key = g_strdup_printf ("%p %s", source, options);
  GpuProgram *program = g_hash_table_lookup (cache->programs, key);

  if (!program || (gpu_task_is_done (program->build) && !program->handle)) {
    program = g_atomic_rc_box_new0 (GpuProgram);
    program->context = cache->context;
    program->info = *cache->info;
    program->source = source;
    program->options = g_strdup (options);
    program->warm_kernels = g_hash_table_new (g_str_hash, g_str_equal);
    program->build = gpu_task_start (build, program, NULL);
    g_hash_table_insert (cache->programs, g_steal_pointer (&key), program);
  }
  return g_atomic_rc_box_acquire (program);
}

cl_program
gpu_program_wait (GpuProgram *program, GError **error)
{
  return gpu_task_wait (program->build, GPU_NEVER_CANCEL, error)
      ? program->handle
      : NULL;
}

gboolean
gpu_program_is_warm (GpuProgram *program, const char *name)
{
  GPU_LOCK_UNTIL_RETURN (&lock);

  return g_hash_table_contains (program->warm_kernels, name);
}

void
gpu_program_set_warm (GpuProgram *program, const char *name)
{
  GPU_LOCK_UNTIL_RETURN (&lock);

  g_hash_table_add (program->warm_kernels, (gpointer) name);
  if (program->store_at_exit) {
    program->store_at_exit = FALSE;
    to_store_at_exit =
        g_slist_prepend (to_store_at_exit, g_atomic_rc_box_acquire (program));
    /* Handlers run newest first. By now the compiler has registered its own. */
    atexit (store_binaries_at_exit);
  }
}
