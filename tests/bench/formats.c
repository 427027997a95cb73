/* What each pixel format costs, beside GRAY8.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "formats.h"
#include "trial.h"

#include <gst/video/video.h>

#define WIDTH 1920
#define HEIGHT 1080
#define ROUNDS 5
#define FRAMES 6

typedef enum {
  SOBEL,
  DIFFUSION,
  PICK,
  N_WORKS
} Work;

static const gchar *const elements[N_WORKS] = { "gpusobel", "gpuanisodiff",
  "gpuminpick" };

typedef struct {
  const gchar *media_type, *name;
  gsize size;
  gsize luma_size; /* of the planes that luma is made from */
} Format;

static Format
describe (GstVideoFormat id)
{
  GstVideoInfo info;
  gboolean has_luma_plane;

  gst_video_info_set_format (&info, id, WIDTH, HEIGHT);
  has_luma_plane = !GST_VIDEO_INFO_IS_RGB (&info);
  return (Format){ "video/x-raw", GST_VIDEO_INFO_NAME (&info), info.size,
    has_luma_plane ? (gsize) info.stride[0] * HEIGHT : info.size };
}

static GArray *
list_formats (void)
{
  static const Format mosaics[] = {
    { "video/x-bayer", "bggr", (gsize) WIDTH * HEIGHT, (gsize) WIDTH * HEIGHT },
    { "video/x-bayer", "bggr12le", 2UL * WIDTH * HEIGHT, 2UL * WIDTH * HEIGHT },
  };
  g_autoptr (GstElementFactory) factory = gst_element_factory_find ("gpusobel");
  GArray *formats = g_array_new (FALSE, FALSE, sizeof (Format));
  guint count;
  const GstVideoFormat *ids = gst_video_formats_raw (&count);

  for (guint i = 0; i < count; i++) {
    Format format = describe (ids[i]);
    g_autoptr (GstCaps) caps = gst_caps_new_simple (
        format.media_type, "format", G_TYPE_STRING, format.name, NULL);

    if (gst_element_factory_can_sink_any_caps (factory, caps))
      g_array_append_val (formats, format);
  }
  return g_array_append_vals (formats, mosaics, G_N_ELEMENTS (mosaics));
}

static Trial *
start (Work work, Format format)
{
  g_autofree gchar *caps =
      g_strdup_printf ("%s,format=%s,width=%d,height=%d,framerate=30/1",
          format.media_type, format.name, WIDTH, HEIGHT);

  return trial_new (elements[work], caps,
      scene_new (WIDTH, (gint) (format.size / WIDTH + 1)), format.size, g_free,
      TRIAL_END_TO_END);
}

/* What the work must read and write. */
static gdouble
count_bytes (Work work, Format format)
{
  return (gdouble) ((work == DIFFUSION ? format.size : format.luma_size) +
      (work == PICK ? 0 : format.size));
}

static gdouble
compare_with_grey (Work work, Format format, Trial *grey_trial)
{
  g_autoptr (Trial) trial = start (work, format);
  gdouble ratios[ROUNDS];

  for (gint i = 0; i < ROUNDS; i++)
    ratios[i] = trial_time (trial, FRAMES) / trial_time (grey_trial, FRAMES);
  return quantile (ratios, ROUNDS, 0.5) / count_bytes (work, format) *
      count_bytes (work, describe (GST_VIDEO_FORMAT_GRAY8));
}

void
formats_report (gboolean all)
{
  g_autoptr (GArray) formats = list_formats ();

  g_print ("\n| Time for each byte, beside GRAY8 | Median | Worst (at most 2) "
           "| Formats over 2 |\n|---|--:|---|--:|\n");
  for (Work work = 0; work < N_WORKS; work++) {
    g_autoptr (Trial) grey = start (work, describe (GST_VIDEO_FORMAT_GRAY8));
    g_autofree gdouble *costs = g_new (gdouble, formats->len);
    guint worst = 0, n_over = 0;

    for (guint i = 0; i < formats->len; i++) {
      Format format = g_array_index (formats, Format, i);

      costs[i] = compare_with_grey (work, format, grey);
      worst = costs[i] > costs[worst] ? i : worst;
      n_over += costs[i] > 2;
      if (all)
        g_print (
            "| %s, %s | %.2f | | |\n", elements[work], format.name, costs[i]);
    }

    gdouble most = costs[worst];
    g_print ("| %s | %.2f | %.2f, %s | %u of %u |\n", elements[work],
        quantile (costs, formats->len, 0.5), most,
        g_array_index (formats, Format, worst).name, n_over, formats->len);
  }
}
