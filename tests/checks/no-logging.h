/* Makes GStreamer's headers those of a build without debug logging.
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* gstconfig.h would undo a definition on the command line. */
#if __has_include(<gst/gstconfig.h>)
#include <gst/gstconfig.h>
#define GST_DISABLE_GST_DEBUG
#endif
