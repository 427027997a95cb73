/* The main() of every accuracy test program.
 * SPDX-License-Identifier: LGPL-2.1-or-later */
#include "check.h"

static Suite *
accuracy_suite (void)
{
  Suite *suite = suite_create (g_get_prgname ());
  TCase *tests = tcase_create ("general");

  suite_add_tcase (suite, tests);
  add_tests (tests);
  return suite;
}

GST_CHECK_MAIN (accuracy)
