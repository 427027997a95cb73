/* What each pixel format costs, beside GRAY8.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sections.h"

#include <gst/video/video.h>

#define WIDTH 1920
#define HEIGHT 1080
#define PASSES 3
#define PASSES_OF_DEAREST 9
#define DEAREST_SHARE 0.1
#define ROUNDS 3
/* A round outlasts its first frames, which find the cores asleep. */
#define ROUND_SECONDS 0.01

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
    { "video/x-bayer", "bggr12be", 2UL * WIDTH * HEIGHT, 2UL * WIDTH * HEIGHT },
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
time_round (Trial *trial)
{
  return trial_time (
      trial, 1 + (guint) (ROUND_SECONDS / trial_time (trial, 1)));
}

static gdouble
compare_with_grey (Work work, Format format, Trial *grey_trial)
{
  g_autoptr (Trial) trial = start (work, format);
  gdouble ratios[ROUNDS];

  for (gint i = 0; i < ROUNDS; i++)
    ratios[i] = time_round (trial) / time_round (grey_trial);
  return quantile (ratios, ROUNDS, 0.5) / count_bytes (work, format) *
      count_bytes (work, describe (GST_VIDEO_FORMAT_GRAY8));
}

/* A disturbance may last for all rounds of one format, and would then be the
 * worst of them all. So each is timed in several passes, seconds apart, and
 * those that seem dearest in more. */
static void
find_costs (Work work, GArray *formats, gdouble *costs)
{
  g_autofree gdouble *all =
      g_new (gdouble, (gsize) formats->len * PASSES_OF_DEAREST);
  g_autofree guint *taken = g_new0 (guint, formats->len);
  gdouble dear = 0;

  for (gsize pass = 0; pass < PASSES_OF_DEAREST; pass++) {
    g_autoptr (Trial) grey = start (work, describe (GST_VIDEO_FORMAT_GRAY8));

    if (pass == PASSES) {
      g_autofree gdouble *sorted =
          g_memdup2 (costs, formats->len * sizeof *costs);

      dear = quantile (sorted, formats->len, 1 - DEAREST_SHARE);
    }
    for (gsize i = 0; i < formats->len; i++) {
      gdouble *own = all + i * PASSES_OF_DEAREST;

      if ((pass == PASSES && costs[i] < dear) || taken[i] < pass)
        continue;
      own[taken[i]++] =
          compare_with_grey (work, g_array_index (formats, Format, i), grey);
      costs[i] = quantile (own, taken[i], 0.5);
    }
  }
}

static void
report (gboolean each_format)
{
  g_autoptr (GArray) formats = list_formats ();
  g_autofree gdouble *costs = g_new (gdouble, (gsize) N_WORKS * formats->len);

  for (Work work = 0; work < N_WORKS; work++)
    find_costs (work, formats, costs + (gsize) work * formats->len);
  if (each_format)
    g_print (
        "\n| Time for each byte, beside GRAY8 | %s | %s | %s |\n|---|--:|--:|--:|\n",
        elements[SOBEL], elements[DIFFUSION], elements[PICK]);
  for (guint i = 0; each_format && i < formats->len; i++)
    g_print ("| %s | %.2f | %.2f | %.2f |\n",
        g_array_index (formats, Format, i).name,
        costs[SOBEL * formats->len + i], costs[DIFFUSION * formats->len + i],
        costs[PICK * formats->len + i]);

  g_print (
      "\n| Time for each byte of %u formats, beside GRAY8 | Median | Worst |\n|---|--:|--:|\n",
      formats->len);
  for (Work work = 0; work < N_WORKS; work++) {
    gdouble *own = costs + (gsize) work * formats->len;

    g_print ("| %s | %.2f | %.2f |\n", elements[work],
        quantile (own, formats->len, 0.5), quantile (own, formats->len, 1));
  }
}

void
report_formats (void)
{
  report (TRUE);
}

void
report_format_summary (void)
{
  report (FALSE);
}
