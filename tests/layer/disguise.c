/* Makes the device look like another, and holds the caller to what it was told.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "internal.h"

#define SMALL_WORK_GROUP 64
#define SMALL_LOCAL_MEMORY (16 << 10)
#define SMALL_BUFFER (128 << 20)
#define EMBEDDED_WORK_GROUP 12
#define EMBEDDED_LOCAL_MEMORY (4 << 10)

static guint current;
static guint n_updates;
static const gchar *last_name;

void
cl_probe_disguise (ClProbeDisguise disguise)
{
  g_atomic_int_set (&current, disguise);
}

void
cl_probe_update_driver (void)
{
  g_atomic_int_inc (&n_updates);
}

void
cl_probe_name_last_device (const gchar *name)
{
  g_atomic_pointer_set (&last_name, name);
}

void
disguise_from_environment (void)
{
  static const GDebugKey keys[] = {
    { "discrete", CL_PROBE_DISCRETE },
    { "small", CL_PROBE_SMALL },
    { "embedded", CL_PROBE_SMALL | CL_PROBE_EMBEDDED },
    { "other-driver", CL_PROBE_OTHER_DRIVER },
  };

  g_atomic_int_or (&current,
      g_parse_debug_string (
          g_getenv ("CL_PROBE_DEVICE"), keys, G_N_ELEMENTS (keys)));
}

gboolean
looks (ClProbeDisguise disguise)
{
  return (g_atomic_int_get (&current) & disguise) != 0;
}

static gsize
largest_work_group (void)
{
  return looks (CL_PROBE_EMBEDDED) ? EMBEDDED_WORK_GROUP : SMALL_WORK_GROUP;
}

static cl_ulong
local_memory_size (void)
{
  return looks (CL_PROBE_EMBEDDED) ? EMBEDDED_LOCAL_MEMORY : SMALL_LOCAL_MEMORY;
}

static gboolean
is_last_of_platform (cl_device_id device)
{
  cl_platform_id platform;
  cl_device_id devices[16];
  cl_uint n_devices = 0;

  driver.clGetDeviceInfo (
      device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
  driver.clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, G_N_ELEMENTS (devices),
      devices, &n_devices);
  return n_devices > 0 &&
      device == devices[MIN (n_devices, G_N_ELEMENTS (devices)) - 1];
}

void
disguise_platform_info (cl_platform_info name, gsize size, gpointer value)
{
  if (looks (CL_PROBE_OTHER_DRIVER) && name == CL_PLATFORM_NAME)
    g_strlcpy (value, "Other", size);
  if (looks (CL_PROBE_RUSTICL) && name == CL_PLATFORM_NAME)
    g_strlcpy (value, "rusticl", size);
}

void
disguise_device_info (
    cl_device_id device, cl_device_info name, gsize size, gpointer value)
{
  if (name == CL_DRIVER_VERSION) {
    g_autofree gchar *real = g_strdup (value);

    g_snprintf (value, size, "%d.%u.%u+%s", looks (CL_PROBE_VERSION_6) ? 6 : 0,
        g_atomic_int_get (&current), g_atomic_int_get (&n_updates), real);
  }
  if (looks (CL_PROBE_DISCRETE | CL_PROBE_SHARED) &&
      name == CL_DEVICE_HOST_UNIFIED_MEMORY)
    *(cl_bool *) value = looks (CL_PROBE_SHARED);
  if (looks (CL_PROBE_SHARED) && name == CL_DEVICE_SVM_CAPABILITIES)
    *(cl_device_svm_capabilities *) value = 0;
  if (looks (CL_PROBE_GPU) && name == CL_DEVICE_TYPE &&
      is_last_of_platform (device))
    *(cl_device_type *) value = CL_DEVICE_TYPE_GPU;
  if (name == CL_DEVICE_NAME && g_atomic_pointer_get (&last_name) &&
      is_last_of_platform (device))
    g_strlcpy (value, g_atomic_pointer_get (&last_name), size);
  if (looks (CL_PROBE_INTEL) && name == CL_DEVICE_VENDOR_ID)
    *(cl_uint *) value = 0x8086;
  if (looks (CL_PROBE_MALI) && name == CL_DEVICE_NAME)
    g_strlcpy (value, "Mali-G52", size);
  if (!looks (CL_PROBE_SMALL))
    return;

  switch (name) {
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      *(gsize *) value = SMALL_WORK_GROUP;
      break;
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      for (guint i = 0; i < 3; i++)
        ((gsize *) value)[i] = SMALL_WORK_GROUP;
      break;
    case CL_DEVICE_LOCAL_MEM_SIZE:
      *(cl_ulong *) value = local_memory_size ();
      break;
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      *(cl_ulong *) value = SMALL_BUFFER;
      break;
    case CL_DEVICE_IMAGE_SUPPORT:
      *(cl_bool *) value = CL_FALSE;
      break;
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      *(cl_device_fp_config *) value = 0;
      break;
    case CL_DEVICE_PROFILE:
      if (looks (CL_PROBE_EMBEDDED))
        g_strlcpy (value, "EMBEDDED_PROFILE", size);
      break;
    default:
      break;
  }
}

void
disguise_kernel_info (cl_kernel_work_group_info name, gpointer value)
{
  if (looks (CL_PROBE_SMALL) && name == CL_KERNEL_WORK_GROUP_SIZE)
    *(gsize *) value = MIN (*(gsize *) value, largest_work_group ());
}

const gchar *
disguise_preamble (void)
{
  if (looks (CL_PROBE_BROKEN_COMPILER))
    return "#error " CL_PROBE_BUILD_LOG "\n";
  if (looks (CL_PROBE_EMBEDDED))
    return "#pragma GCC poison double double2 double4 double8 double16 long long2 "
           "long4 long8 long16 ulong ulong2 ulong4 ulong8 ulong16\n";
  /* Its registers are narrow too, so that one machine tests both widths. */
  if (looks (CL_PROBE_SMALL))
    return "#pragma GCC poison double double2 double3 double4 double8 double16\n"
           "#undef __AVX512BW__\n";
  return NULL;
}

cl_int
disguise_check_buffer (gsize size, gboolean wraps)
{
  if (wraps && looks (CL_PROBE_REFUSES_WRAPS))
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return looks (CL_PROBE_SMALL) && size > SMALL_BUFFER ? CL_INVALID_BUFFER_SIZE
                                                       : CL_SUCCESS;
}

cl_int
disguise_check_image (const cl_image_format *format)
{
  /* OpenCL promises whole numbers in no other order. */
  if (format->image_channel_order != CL_RGBA)
    return CL_IMAGE_FORMAT_NOT_SUPPORTED;
  return looks (CL_PROBE_SMALL) ? CL_INVALID_OPERATION : CL_SUCCESS;
}

cl_int
disguise_check_launch (cl_command_queue queue, cl_kernel kernel,
    cl_uint dimensions, const gsize *local)
{
  gsize work_group = 1;
  cl_ulong local_memory = 0;
  cl_device_id device;

  if (!looks (CL_PROBE_SMALL))
    return CL_SUCCESS;
  for (cl_uint i = 0; local && i < dimensions; i++)
    work_group *= local[i];
  if (work_group > largest_work_group ())
    return CL_INVALID_WORK_GROUP_SIZE;
  driver.clGetCommandQueueInfo (
      queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
  driver.clGetKernelWorkGroupInfo (kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
      sizeof local_memory, &local_memory, NULL);
  return local_memory > local_memory_size () ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}
