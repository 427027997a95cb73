/* embed.py puts this ahead of each program, and BEGIN_KERNEL at the start of
 * each kernel. SPDX-License-Identifier: LGPL-2.1-or-later */

/* PoCL 3 inlines a kernel into two launchers, and so optimises it and makes its
 * machine code three times. But LLVM inlines nothing that calls a function like
 * setjmp. Such a call would also waste registers, so it hangs on a size that
 * PoCL fills in after inlining, and is then dropped. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && defined(__x86_64__) && \
    __clang_major__ <= 15
static __attribute__ ((noinline, returns_twice)) void
forbid_inlining (void)
{
  __asm__ volatile("");
}

#define BEGIN_KERNEL \
  if (get_local_size (0) == 0) \
    forbid_inlining ();
#else
#define BEGIN_KERNEL
#endif

/* Newer LLVM inlines none of PoCL's library into a kernel that flushes
 * denormals, and a call to these two would double the time of some loops. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ >= 18
#undef sqrt
#undef fabs
#define sqrt __builtin_elementwise_sqrt
#define fabs __builtin_elementwise_abs
#endif

/* A lone work-item has none to wait for. Its barriers can make PoCL 6 drop the
 * code that follows them. */
#if GROUP == 1
#undef barrier
#define barrier(flags) ((void) 0)
#endif

/* Up to Mesa 25 at least, Rusticl drops a store to a struct that is copied and
 * then stored to again with no branch in between, as in an unrolled loop. So
 * each turn of a loop gets a branch, on a copy that Rusticl sees through only
 * once the danger is over. */
#if defined(RUSTICL) && !defined(__OPTIMIZE__)
static inline bool
is_never (void)
{
  struct {
    int one;
  } copied = { 1 };

  return copied.one != 1;
}

#pragma clang diagnostic ignored "-Wkeyword-macro"
#pragma clang diagnostic ignored "-Wdangling-else"
/* clang-format off */
#define for(...) for (__VA_ARGS__) if (is_never ()) {} else
/* clang-format on */
#endif
