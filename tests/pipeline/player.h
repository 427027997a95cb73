/* A whole pipeline, from a gst-launch description.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "probed.h"

/* Stops when it is freed. */
typedef GstElement Player;

Player *player_new (const gchar *description, ...) G_GNUC_PRINTF (1, 2);
void player_free (Player *player);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Player, player_free)

/* The element of that name, which the player keeps alive. */
GstElement *player_get (Player *player, const gchar *name);

/* In these the test fails on an error message, and when nothing happens for
 * minutes. */
void player_set_state (Player *player, GstState state);
GstMessage *player_wait_for (Player *player, GstMessageType types);
void player_run_to_end (Player *player);
/* Plays until the stream ends or fails, and stops. Returns what our elements
 * posted as an error, with its detail, or NULL. The test fails if they posted
 * several, or if only others failed. */
gchar *player_try (Player *player);

/* All the Pictures that the appsink @name holds, once the stream has ended. */
GPtrArray *player_take_pictures (Player *player, const gchar *name);
/* Runs "@description ! appsink" to its end, and returns the Pictures. */
GPtrArray *record (const gchar *description, ...) G_GNUC_PRINTF (1, 2);
/* What @chain should make of each of @pictures, as filter_stepwise() finds it.
 */
GPtrArray *filter_each (const gchar *chain, const GPtrArray *pictures);
void assert_same_pictures (const GPtrArray *actual, const GPtrArray *expected);

/* Long enough to compile kernels on a busy machine. */
#define PATIENCE (240 * GST_SECOND)
#define RECORDER "appsink sync=false wait-on-eos=false"
/* Makes the source use memory of its own. */
#define NO_POOL "identity drop-allocation=true"
