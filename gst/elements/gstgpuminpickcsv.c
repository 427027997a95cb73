/* The file that gpuminpick's location names. docs/gpuminpick.md has its format.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* For flock (). */
#define _DEFAULT_SOURCE

#include "gstgpuminpickcsv.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define HEADER "frame,time,rank,x,y,value,center-x,center-y\n"

struct _GstGpuMinPickCsv {
  gchar *path;
  /* No stdio, whose buffer would write the rest of a failed frame at the end.
   */
  int fd;
  off_t whole_size; /* up to the end of the last whole frame */
  guint64 frame;
  gboolean failed;
};

static void
set_error (
    GError **error, GstResourceError code, const gchar *verb, const gchar *path)
{
  int cause = errno;
  g_autofree gchar *name = g_filename_display_name (path);

  g_set_error (error, GST_RESOURCE_ERROR,
      cause == ENOSPC ? GST_RESOURCE_ERROR_NO_SPACE_LEFT : (gint) code,
      "Could not %s the file of picks \"%s\": %s.", verb, name,
      g_strerror (cause));
}

static gboolean
write_whole (
    GstGpuMinPickCsv *csv, const gchar *text, gsize size, GError **error)
{
  for (gsize done = 0; done < size;) {
    gssize written = write (csv->fd, text + done, size - done);

    if (written < 0 && errno != EINTR) {
      set_error (error, GST_RESOURCE_ERROR_WRITE, "write", csv->path);
      csv->failed = TRUE;
      /* A pipe cannot take back what it has been given. */
      if (done > 0 &&
          (ftruncate (csv->fd, csv->whole_size) != 0 ||
              lseek (csv->fd, 0, SEEK_END) < 0))
        g_prefix_error (error, "The last row is cut short. ");
      return FALSE;
    }
    done += MAX (written, 0);
  }
  csv->whole_size += (off_t) size;
  return TRUE;
}

/* Two writers would overwrite each other's rows. Pipes and devices may be
 * shared. */
static gboolean
claim_and_empty (int fd, const gchar *path, GError **error)
{
  struct stat file;

  if (fstat (fd, &file) == 0 && !S_ISREG (file.st_mode))
    return TRUE;
  if (flock (fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    g_autofree gchar *name = g_filename_display_name (path);

    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_BUSY,
        "The file of picks \"%s\" is being written already. Give each picker a file of its own.",
        name);
    return FALSE;
  }
  if (ftruncate (fd, 0) == 0)
    return TRUE;
  set_error (error, GST_RESOURCE_ERROR_OPEN_WRITE, "empty", path);
  return FALSE;
}

GstGpuMinPickCsv *
gst_gpu_min_pick_csv_open (const gchar *path, GError **error)
{
  int fd = g_open (path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  GstGpuMinPickCsv *csv;

  if (fd < 0) {
    set_error (error, GST_RESOURCE_ERROR_OPEN_WRITE, "create", path);
    return NULL;
  }

  csv = g_new (GstGpuMinPickCsv, 1);
  *csv = (GstGpuMinPickCsv){ .path = g_strdup (path), .fd = fd };
  if (!claim_and_empty (fd, path, error) ||
      !write_whole (csv, HEADER, sizeof HEADER - 1, error)) {
    gst_gpu_min_pick_csv_close (csv, NULL);
    return NULL;
  }
  return csv;
}

/* With the fewest digits, from 15 on, that read back as the same double. */
static void
append_number (GString *rows, gdouble number)
{
  static const gchar *const formats[] = { "%.15g", "%.16g", "%.17g" };
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_ascii_formatd (text, sizeof text, formats[i], number);
    if (g_ascii_strtod (text, NULL) == number)
      break;
  }
  g_string_append (rows, text);
}

static void
append_row (GString *rows, guint64 frame, GstClockTime time,
    const GpuPicks *picks, guint rank)
{
  const GpuPick *pick = &picks->picks[rank];

  g_string_append_printf (rows, "%" G_GUINT64_FORMAT ",", frame);
  if (GST_CLOCK_TIME_IS_VALID (time))
    g_string_append_printf (rows, "%" G_GUINT64_FORMAT ".%09u",
        time / GST_SECOND, (guint) (time % GST_SECOND));
  g_string_append_printf (rows, ",%u,%u,%u,", rank, pick->x, pick->y);
  append_number (rows, pick->value);
  g_string_append_c (rows, ',');
  if (picks->has_centers)
    append_number (rows, pick->center_x);
  g_string_append_c (rows, ',');
  if (picks->has_centers)
    append_number (rows, pick->center_y);
  g_string_append_c (rows, '\n');
}

gboolean
gst_gpu_min_pick_csv_write (GstGpuMinPickCsv *csv, GstClockTime time,
    const GpuPicks *picks, GError **error)
{
  g_autoptr (GString) rows = g_string_new (NULL);

  for (guint rank = 0; rank < picks->count; rank++)
    append_row (rows, csv->frame, time, picks, rank);
  csv->frame++;
  return !csv->failed && write_whole (csv, rows->str, rows->len, error);
}

void
gst_gpu_min_pick_csv_forget_failure (GstGpuMinPickCsv *csv)
{
  csv->failed = FALSE;
}

gboolean
gst_gpu_min_pick_csv_close (GstGpuMinPickCsv *csv, GError **error)
{
  /* A forked child would keep the lock. */
  flock (csv->fd, LOCK_UN);

  /* A network file system may report a full disk only now. */
  gboolean is_new_failure = close (csv->fd) != 0 && !csv->failed;

  if (is_new_failure)
    set_error (error, GST_RESOURCE_ERROR_CLOSE, "close", csv->path);
  g_free (csv->path);
  g_free (csv);
  return !is_new_failure;
}
