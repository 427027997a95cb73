/* Buffers, metas and caps that lie about their size, and sizes past the limits.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "checks/picks.h"

#include <fcntl.h>
#include <gst/allocators/allocators.h>
#include <sys/resource.h>
#include <unistd.h>

/* Returns the text of the one error. */
static gchar *
check_refused (Rig *rig, GstCaps *caps, GstBuffer *buffer)
{
  fail_if (rig_push (rig, caps, buffer) == GST_FLOW_OK, "%s: accepted",
      rig->situation->str);
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
  return rig_pop_complaint (rig, GST_MESSAGE_ERROR);
}

static void
check_names_size (const gchar *error, gsize size)
{
  g_autofree gchar *number =
      g_strdup_printf ("\\b%" G_GSIZE_FORMAT "\\b", size);

  fail_unless (g_regex_match_simple (number, error, 0, 0),
      "no %" G_GSIZE_FORMAT " in: %s", size, error);
}

/* Guarded, so that a refusal that comes after a read is a crash. */
static GstBuffer *
zeros_new (gsize size)
{
  g_autofree guint8 *zeros = g_malloc0 (size);

  return buffer_new_stored (STORAGE_GUARD_AFTER, zeros, size);
}

GST_START_TEST (test_a_buffer_shorter_than_its_caps)
{
  g_autoptr (Rig) rig = rig_new (elements[__i__], NULL);

  for (gint format = 0; format < N_VIDEO_FORMATS; format++) {
    g_autoptr (Picture) in =
        picture_new (video_formats[format], 64, 16, PATTERN_BLACK);
    gsize sizes[] = { in->info.size - 1, in->info.size / 2, 1 };

    for (gint i = 0; i < COUNT (sizes); i++) {
      g_autofree gchar *error =
          check_refused (rig, in->caps, zeros_new (sizes[i]));

      check_names_size (error, sizes[i]);
    }
  }
}
GST_END_TEST;

typedef enum {
  STRIDE_A_BYTE_TOO_LONG,
  STRIDE_THAT_WRAPS,
  STRIDE_BACK_PAST_THE_START,
  STRIDE_MOST_NEGATIVE,
  OFFSET_A_BYTE_TOO_FAR,
  OFFSET_PAST_32_BITS,
  OFFSET_THAT_WRAPS,
  NARROWER_THAN_THE_CAPS,
  LOWER_THAN_THE_CAPS,
  A_PLANE_MISSING,
  ANOTHER_FORMAT,
  CROP_PAST_THE_FRAME,
  CROP_THAT_WRAPS,
  N_LIES
} Lie;

static void
tell (Lie lie, GstBuffer *buffer)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  GstVideoCropMeta *crop;

  switch (lie) {
    case STRIDE_A_BYTE_TOO_LONG:
      meta->stride[1]++;
      break;
    case STRIDE_THAT_WRAPS:
      meta->stride[0] = 1 << 28;
      break;
    case STRIDE_BACK_PAST_THE_START:
      meta->stride[0] = -meta->stride[0];
      break;
    case STRIDE_MOST_NEGATIVE:
      meta->stride[1] = G_MININT;
      break;
    case OFFSET_A_BYTE_TOO_FAR:
      meta->offset[1]++;
      break;
    case OFFSET_PAST_32_BITS:
      meta->offset[0] = G_MAXSIZE / 2 + 1;
      break;
    case OFFSET_THAT_WRAPS:
      meta->offset[1] = G_MAXSIZE - 10;
      break;
    case NARROWER_THAN_THE_CAPS:
      meta->width--;
      break;
    case LOWER_THAN_THE_CAPS:
      meta->height--;
      break;
    case A_PLANE_MISSING:
      meta->n_planes--;
      break;
    case ANOTHER_FORMAT:
      meta->format = GST_VIDEO_FORMAT_P010_10LE;
      break;
    default:
      /* A frame that claims to be larger than the caps, so that the crop places
       * the window. */
      meta->height += 2;
      crop = gst_buffer_add_video_crop_meta (buffer);
      crop->y = lie == CROP_PAST_THE_FRAME ? 4 : G_MAXUINT - 1;
      crop->width = meta->width;
      crop->height = meta->height - 2;
  }
}

GST_START_TEST (test_a_video_meta_that_lies)
{
  g_autoptr (Rig) rig = rig_new (elements[__i__ % N_ELEMENTS], NULL);
  g_autoptr (Picture) in = picture_new ("NV12", 64, 17, PATTERN_SCENE);

  for (gint separate = 0; separate <= 1; separate++) {
    Layout layout = { .separate_planes = separate,
      .storage = STORAGE_GUARD_AFTER };
    GstBuffer *buffer = picture_to_buffer (in, &layout);

    tell (__i__ / N_ELEMENTS, buffer);
    g_free (check_refused (rig, in->caps, buffer));
  }
  check_picture (rig, in, NULL);
}
GST_END_TEST;

GST_START_TEST (test_a_matrix_of_the_wrong_size_names_both_sizes)
{
  static const gsize sizes[] = { 1, 1200, 5999, 6001, 12000 };
  g_autoptr (Rig) rig = rig_new ("gpuminpick", NULL);
  g_autoptr (GstCaps) caps = matrix_caps_new (
      &(MatrixLayout){ .format = "S32LE", .record_size = 20 }, 30, 10);

  for (gint i = 0; i < COUNT (sizes); i++) {
    g_autofree gchar *error = check_refused (rig, caps, zeros_new (sizes[i]));

    check_names_size (error, 6000);
    check_names_size (error, sizes[i]);
  }
}
GST_END_TEST;

/* Leaves the process 200 MB more address space: less than any frame at the
 * limits takes. */
static void
cap_memory (void)
{
  g_autofree gchar *pages = NULL;
  struct rlimit limit;

  fail_unless (g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL));
  fail_if (getrlimit (RLIMIT_AS, &limit));
  limit.rlim_cur =
      g_ascii_strtoull (pages, NULL, 10) * sysconf (_SC_PAGESIZE) + (200 << 20);
  fail_if (setrlimit (RLIMIT_AS, &limit));
}

#define MATRIX "application/x-gpu-matrix,format=S32LE,"

static const gchar *const impossible_caps[] = {
  "video/x-raw,format=GRAY8,width=16385,height=1",
  "video/x-raw,format=GRAY8,width=1,height=16385",
  "video/x-raw,format=RGBA,width=20000,height=20000",
  "video/x-raw,format=NV12,width=2147483647,height=2147483647",
  "video/x-raw,format=GRAY8,width=0,height=4",
  "video/x-raw,format=RGB8P,width=4,height=4",
  MATRIX "width=65536,height=65536",
  MATRIX "width=2147483647,height=2147483647,record-size=256",
  MATRIX "width=-4,height=-4",
  MATRIX "width=4",
  MATRIX "width=4,height=4,record-size=0",
  MATRIX "width=4,height=4,record-size=6",
  MATRIX "width=4,height=4,record-size=260",
  MATRIX "width=4,height=4,value-offset=4",
  MATRIX "width=4,height=4,record-size=8,value-offset=2",
  MATRIX "width=4,height=4,record-size=8,value-offset=-4",
};

GST_START_TEST (test_impossible_caps_fail_negotiation_under_a_memory_cap)
{
  for (gint i = 0; i < COUNT (impossible_caps); i++) {
    g_autoptr (Rig) rig = rig_new (elements[__i__], NULL);
    g_autoptr (GstCaps) caps = gst_caps_from_string (impossible_caps[i]);

    cap_memory ();
    fail_unless (
        rig_push (rig, caps, zeros_new (64)) == GST_FLOW_NOT_NEGOTIATED, "%s",
        rig->situation->str);
  }
}
GST_END_TEST;

/* The pad offers refused caps again with each event and buffer. */
GST_START_TEST (test_wrong_matrix_caps_are_one_error_each)
{
  g_autoptr (Rig) rig = rig_new ("gpuminpick", NULL);

  for (gint size = 6; size <= 7; size++) {
    g_autoptr (GstCaps) caps = matrix_caps_new (
        &(MatrixLayout){ .format = "S32LE", .record_size = size }, 4, 4);

    rig_push (rig, caps, zeros_new (64));
    g_autofree gchar *error = check_refused (rig, caps, zeros_new (64));
    check_names_size (error, size);
  }
}
GST_END_TEST;

/* The output's caps would get interlace-mode=alternate, and half the rows. */
GST_START_TEST (test_caps_of_single_fields_need_their_mode)
{
  g_autoptr (Rig) rig = rig_new (__i__ ? "gpusobel" : "gpuanisodiff", NULL);
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw(format:Interlaced),format=GRAY8,width=640,height=480");
  g_autofree gchar *error =
      check_refused (rig, caps, zeros_new ((gsize) 640 * 480));

  fail_unless (strstr (error, "interlace-mode"), "%s", error);
}
GST_END_TEST;

GST_START_TEST (test_a_mosaic_that_its_meta_lacks_is_named_as_one)
{
  g_autoptr (Rig) rig = rig_new ("gpuminpick", NULL);
  g_autoptr (GstCaps) caps =
      gst_caps_from_string ("video/x-bayer,format=rggb,width=8,height=8");
  GstBuffer *buffer = zeros_new (64);

  gst_buffer_add_video_meta (buffer, 0, GST_VIDEO_FORMAT_GRAY8, 8, 4);
  g_autofree gchar *error = check_refused (rig, caps, buffer);
  fail_unless (strstr (error, "(Bayer, 8 x 8)"), "%s", error);
}
GST_END_TEST;

GST_START_TEST (test_a_tiny_buffer_under_the_largest_caps_under_a_memory_cap)
{
  gboolean matrix = __i__ == N_ELEMENTS;
  g_autoptr (Rig) rig = rig_new (elements[MIN (__i__, N_ELEMENTS - 1)], NULL);
  g_autoptr (GstCaps) caps = gst_caps_from_string (matrix
          ? MATRIX "width=16384,height=16384,record-size=256"
          : "video/x-raw,format=GRAY8,width=16384,height=16384");

  /* The compiler has its needs, which are not the subject here. */
  check_pattern (rig, "GRAY8", 8, 8, PATTERN_NOISE);
  cap_memory ();
  g_free (check_refused (rig, caps, zeros_new (64)));
}
GST_END_TEST;

/* The buffer is shared, as behind a tee, and must stay as it is. */
GST_START_TEST (test_memory_that_cannot_be_mapped_is_an_error_after_each_flush)
{
  g_autoptr (Rig) rig = rig_new (elements[__i__], NULL);
  g_autoptr (Picture) in = picture_new ("GRAY8", 8, 8, PATTERN_NOISE);
  g_autoptr (GstAllocator) allocator = gst_fd_allocator_new ();
  g_autoptr (GstBuffer) buffer = gst_buffer_new ();
  GstMemory *memory = gst_fd_allocator_alloc (
      allocator, open ("/dev/null", O_WRONLY), 64, GST_FD_MEMORY_FLAG_NONE);

  gst_buffer_append_memory (buffer, memory);
  for (gint i = 0; i < 2; i++) {
    g_autofree gchar *error =
        check_refused (rig, in->caps, gst_buffer_ref (buffer));

    fail_unless (strstr (error, "map") != NULL, "%s", error);
    fail_unless (gst_buffer_peek_memory (buffer, 0) == memory);
    rig_flush (rig);
    check_pattern (rig, "GRAY8", 8, 8, PATTERN_NOISE);
  }
}
GST_END_TEST;

void
add_tests (TCase *tests)
{
  tcase_add_loop_test (tests,
      test_memory_that_cannot_be_mapped_is_an_error_after_each_flush, 0,
      N_ELEMENTS);
  tcase_add_loop_test (
      tests, test_a_buffer_shorter_than_its_caps, 0, N_ELEMENTS);
  tcase_add_loop_test (
      tests, test_a_video_meta_that_lies, 0, N_LIES * N_ELEMENTS);
  tcase_add_test (tests, test_a_matrix_of_the_wrong_size_names_both_sizes);
  tcase_add_test (tests, test_wrong_matrix_caps_are_one_error_each);
  tcase_add_loop_test (tests, test_caps_of_single_fields_need_their_mode, 0, 2);
  tcase_add_test (tests, test_a_mosaic_that_its_meta_lacks_is_named_as_one);
  tcase_add_loop_test (tests,
      test_impossible_caps_fail_negotiation_under_a_memory_cap, 0, N_ELEMENTS);
  tcase_add_loop_test (tests,
      test_a_tiny_buffer_under_the_largest_caps_under_a_memory_cap, 0,
      N_ELEMENTS + 1);
}
