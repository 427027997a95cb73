/* Finds the OpenCL devices, and chooses among them.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gpudevicelist.h"

#include <CL/cl_ext.h>
#include <string.h>

#define MAX_PLATFORMS 32
#define MAX_DEVICES 128
#define INFO_AT(list, i) (&g_array_index (list, GpuDeviceInfo, i))

/* PoCL's first clGetDeviceIDs fails when threads race. */
G_LOCK_DEFINE_STATIC (enumeration);

static gboolean
is_gpu (const GpuDeviceInfo *info)
{
  return (info->type & CL_DEVICE_TYPE_GPU) != 0;
}

/* What drivers do that no query tells. */
static void
note_habits (GpuDeviceInfo *info, const char *driver, cl_uint vendor)
{
  const cl_uint nvidia = 0x10de, intel = 0x8086;
  gboolean is_pocl = g_str_equal (driver, "Portable Computing Language");

  info->binaries_cost_a_build = is_pocl;
  info->binaries_may_abort =
      is_pocl && g_str_has_prefix (info->driver_version, "6.");
  info->is_rusticl = g_str_equal (driver, "rusticl");
  info->workers_crowd = is_pocl && !is_gpu (info);
  info->wrap_alignment = info->wrap_granularity = 1;
  if (!is_gpu (info))
    return;

  info->waits_spin = vendor == nvidia || vendor == intel;
  if (vendor == intel) {
    info->wrap_alignment = 4096;
    info->wrap_granularity = 64;
  }
  if (g_str_has_prefix (info->name, "Mali"))
    info->wrap_alignment = 0;
  /* Its maps copy, so explicit transfers are no worse and can be fewer. */
  if (info->is_rusticl)
    info->shares_memory = CL_FALSE;
}

/* A GPU that offers it may pay with its caches. A device of OpenCL 1.2 does not
 * know the question. */
static gboolean
has_coherent_memory (const GpuDeviceInfo *info)
{
  cl_device_svm_capabilities offered;

  return info->type & CL_DEVICE_TYPE_CPU && info->shares_memory &&
      clGetDeviceInfo (info->id, CL_DEVICE_SVM_CAPABILITIES, sizeof offered,
          &offered, NULL) == CL_SUCCESS &&
      offered & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
}

gboolean
gpu_device_info_query (GpuDeviceInfo *info, cl_device_id id, GError **error)
{
  cl_uint vendor;
  cl_bool available, has_compiler, little_endian;
  char driver[1024], profile[64], extensions[16384];
  const struct {
    cl_device_info name;
    size_t size;
    void *value;
  } queries[] = {
#define INTO(field) sizeof (field), &(field)
    { CL_DEVICE_PLATFORM, sizeof (cl_platform_id), &info->platform },
    { CL_DEVICE_TYPE, INTO (info->type) },
    { CL_DEVICE_NAME, INTO (info->name) },
    { CL_DEVICE_VERSION, INTO (info->version) },
    { CL_DRIVER_VERSION, INTO (info->driver_version) },
    { CL_DEVICE_VENDOR_ID, INTO (vendor) },
    { CL_DEVICE_PROFILE, INTO (profile) },
    { CL_DEVICE_EXTENSIONS, INTO (extensions) },
    { CL_DEVICE_MAX_COMPUTE_UNITS, INTO (info->compute_units) },
    { CL_DEVICE_LOCAL_MEM_SIZE, INTO (info->local_memory) },
    { CL_DEVICE_MAX_MEM_ALLOC_SIZE, INTO (info->max_allocation) },
    { CL_DEVICE_MAX_WORK_GROUP_SIZE, INTO (info->max_group_size) },
    { CL_DEVICE_HOST_UNIFIED_MEMORY, INTO (info->shares_memory) },
    { CL_DEVICE_IMAGE_SUPPORT, INTO (info->has_images) },
    { CL_DEVICE_AVAILABLE, INTO (available) },
    { CL_DEVICE_COMPILER_AVAILABLE, INTO (has_compiler) },
    { CL_DEVICE_ENDIAN_LITTLE, INTO (little_endian) },
#undef INTO
  };

  *info = (GpuDeviceInfo){ .id = id };
  for (gsize i = 0; i < G_N_ELEMENTS (queries); i++)
    if (!gpu_check (clGetDeviceInfo (id, queries[i].name, queries[i].size,
                        queries[i].value, NULL),
            "query an OpenCL device", error))
      return FALSE;

  if (!gpu_check (clGetPlatformInfo (info->platform, CL_PLATFORM_NAME,
                      sizeof driver, driver, NULL),
          "query an OpenCL driver", error))
    return FALSE;
  note_habits (info, driver, vendor);

  info->has_coherent_memory = has_coherent_memory (info);
  info->has_int64 = g_str_equal (profile, "FULL_PROFILE") ||
      strstr (extensions, "cles_khr_int64");
  info->limits_registers =
      strstr (extensions, "cl_nv_compiler_options") != NULL;

  g_strstrip (info->name);
  g_strstrip (info->version);
  if (strcmp (info->version, "OpenCL 1.2") < 0)
    info->obstacle = "it is older than OpenCL 1.2";
  else if (!available)
    info->obstacle = "it is not available";
  else if (!has_compiler)
    info->obstacle = "its driver has no compiler";
  else if (!little_endian)
    info->obstacle = "it is big-endian";
  return TRUE;
}

static void
add_devices (GArray *list, cl_platform_id platform, GError **error)
{
  cl_device_id ids[MAX_DEVICES];
  cl_uint count = 0;
  cl_int status =
      clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);

  if (status == CL_DEVICE_NOT_FOUND ||
      !gpu_check (status, "list a driver's OpenCL devices", error))
    return;

  for (cl_uint i = 0; i < MIN (count, MAX_DEVICES); i++) {
    GpuDeviceInfo info;

    if (gpu_device_info_query (&info, ids[i], error))
      g_array_append_val (list, info);
  }
}

GArray *
gpu_device_list (GError **error)
{
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof (GpuDeviceInfo));
  g_autoptr (GError) failure = NULL;
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  cl_int status;

  G_LOCK (enumeration);
  status = clGetPlatformIDs (MAX_PLATFORMS, platforms, &count);
  if (status != CL_PLATFORM_NOT_FOUND_KHR &&
      gpu_check (status, "list the OpenCL drivers", &failure))
    for (cl_uint i = 0; i < MIN (count, MAX_PLATFORMS); i++)
      add_devices (list, platforms[i], &failure);
  G_UNLOCK (enumeration);

  /* One broken driver does not hide the devices of the others. */
  if (list->len > 0) {
    if (failure)
      gpu_log ("Passing over a device. %s", failure->message);
    return g_steal_pointer (&list);
  }

  if (failure)
    g_propagate_error (error, g_steal_pointer (&failure));
  else if (count == 0)
    g_set_error_literal (error, GPU_ERROR, GPU_ERROR_NO_DEVICE,
        "No OpenCL driver is installed. Install your GPU's, or PoCL (pocl-opencl-icd) to run on the CPU.");
  else
    g_set_error_literal (error, GPU_ERROR, GPU_ERROR_NO_DEVICE,
        "The OpenCL drivers report no device. PoCL does so when it cannot write its cache folder: "
        "set POCL_CACHE_DIR to a writable one. For a GPU, check the permissions of its device files.");
  return NULL;
}

char *
gpu_device_list_describe (const GArray *list)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < list->len; i++) {
    const GpuDeviceInfo *info = INFO_AT (list, i);
    const char *kind = info->type & CL_DEVICE_TYPE_CPU ? "cpu" : "other";

    g_string_append_printf (text, "%s%u: %s (%s, %s)", i ? "\n" : "", i,
        info->name, is_gpu (info) ? "gpu" : kind, info->version);
    if (info->obstacle)
      g_string_append_printf (text, ", unusable: %s", info->obstacle);
  }
  return g_string_free (text, FALSE);
}

gboolean
gpu_device_list_matches (
    const GArray *list, const GpuDeviceInfo *info, const char *selector)
{
  g_autofree char *wanted = g_ascii_strdown (selector, -1);
  g_autofree char *name = g_ascii_strdown (info->name, -1);
  guint64 index;

  if (g_str_equal (wanted, "auto"))
    return TRUE;
  if (g_str_equal (wanted, "gpu"))
    return is_gpu (info);
  if (g_str_equal (wanted, "cpu"))
    return (info->type & CL_DEVICE_TYPE_CPU) != 0;
  /* Longer numbers are model numbers, such as 4090. */
  if (g_ascii_string_to_unsigned (wanted, 10, 0, 99, &index, NULL))
    return index < list->len && INFO_AT (list, index)->id == info->id;
  return strstr (name, wanted) != NULL;
}

/* A card with memory of its own is nearly always the faster of two GPUs. */
static int
preference (const GpuDeviceInfo *info)
{
  return is_gpu (info) ? 1 + !info->shares_memory : 0;
}

const GpuDeviceInfo *
gpu_device_list_choose (
    const GArray *list, const char *selector, GError **error)
{
  const GpuDeviceInfo *chosen = NULL;

  for (guint i = 0; i < list->len; i++) {
    const GpuDeviceInfo *info = INFO_AT (list, i);

    if (info->obstacle)
      gpu_log ("Not %u (%s): %s", i, info->name, info->obstacle);
    else if (!gpu_device_list_matches (list, info, selector))
      gpu_log (
          "Not %u (%s): it does not match \"%s\"", i, info->name, selector);
    else if (chosen && preference (info) <= preference (chosen))
      gpu_log ("Not %u (%s): %s comes first", i, info->name, chosen->name);
    else {
      if (chosen)
        gpu_log ("Not %s: the GPU %s is preferred", chosen->name, info->name);
      chosen = info;
    }
  }

  if (!chosen) {
    g_autofree char *devices = gpu_device_list_describe (list);

    g_set_error (error, GPU_ERROR, GPU_ERROR_NO_DEVICE,
        "No usable OpenCL device matches device=\"%s\". The devices are:\n%s",
        selector, devices);
  }
  return chosen;
}
