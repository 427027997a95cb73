/* Tests that run with the OpenCL layer in place.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "layer/clprobe.h"
#include "support/rig.h"

#define CHAIN "gpuanisodiff ! gpusobel ! gpuminpick"
#define N_ELEMENTS 3
extern const gchar *const element_names[N_ELEMENTS];

/* Loop tests pass their index to use_memory_model(), so that they run on each
 * kind of device. */
enum {
  SHARED,
  DISCRETE,
  COHERENT,
  N_MEMORY_MODELS
};

ClProbeDisguise get_disguise_for (gint model);
void use_memory_model (gint model);
/* For what holds on a CPU alone. Call it before the test's first use of OpenCL.
 */
void use_pocl (void);
/* For a test whose expectations depend on the model. No disguise gives a card
 * coherent memory, so that one is PoCL's. */
void require_memory_model (gint model);

/* Each test of the case fails if it leaves an OpenCL object alive. */
TCase *probed_case_new (Suite *suite);
void assert_no_live_objects (const gchar *situation);
/* Returns once the builds and waits that a stop has abandoned are over. */
void wait_for_background_work (void);

/* A fixture that gives each test an empty cache of programs. */
void make_cache_folder (void);
void remove_cache_folder (void);
GPtrArray *list_cache_files (void);

/* What the @chain "a ! b" should make of @picture: each element runs alone,
 * from host memory to host memory, which is how the accuracy tests hold them to
 * the references. */
Picture *filter_stepwise (const gchar *chain, const Picture *picture);

/* Returns once a kernel has been launched since the counts were last taken. */
void wait_for_a_launch (void);

/* A segment whose @start has the given stream time and running time. */
void push_segment (
    Rig *rig, GstClockTime start, GstClockTime stream, GstClockTime running);

#define assert_same_picture(actual, expected) \
  fail_unless ( \
      picture_equal (actual, expected), "%s is not %s", #actual, #expected)
#define assert_mentions(error, words) \
  fail_unless ((error) && strstr (error, words), \
      "no \"%s\" in the error: %.2000s", words, \
      (error) ? (error) : "there is none")
