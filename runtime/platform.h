/* What the portable core asks of a platform, and the sizes that a platform may choose.

   The runtime is one translation unit. A platform's top file defines any sizes, includes core.c,
   defines the functions below, and calls runtime_start before it runs compiled code. The core also
   calls memcpy and memset, uses under 2 KB of stack, and assumes one thread. */
#include <stdbool.h>

/* The heap is handed out in blocks of 2^TIGER_BLOCK_BITS bytes, from 9 to 15 bits. */
#ifndef TIGER_BLOCK_BITS
#define TIGER_BLOCK_BITS 14
#endif

/* The size of the input buffer and of the output buffer; at least 32. */
#ifndef TIGER_BUFFER_SIZE
#define TIGER_BUFFER_SIZE 65536
#endif

/* 0 writes all output at once, for a platform where a write costs no more than a copy. */
#ifndef TIGER_BUFFERED_OUTPUT
#define TIGER_BUFFERED_OUTPUT 1
#endif

/* 0 leaves out TIGER_GC_STRESS and TIGER_GC_STATS. */
#ifndef TIGER_DIAGNOSTICS
#define TIGER_DIAGNOSTICS 1
#endif

/* Comes just before the message of a run-time error. A host whose program has several files may
   change the program's `file`, and give the line's number there. */
#ifndef TIGER_LOCATE_ERROR
#define TIGER_LOCATE_ERROR(line) (line)
#endif

enum { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2, ERROR_STATUS = 120 };

/* Each moves at least one byte and gives the count, or gives -1 for a failure that a retry would
   not cure. Reading gives 0 at the end of input. */
static ptrdiff_t platform_read(void *bytes, size_t size);
static ptrdiff_t platform_write(int stream, const void *bytes, size_t size);

/* Brackets each flush, during which a signal handler must leave the output buffer alone. */
static void platform_flushing(bool flushing);

/* Ends the run. The heap is consistent, so this may jump back to a prompt and run more code. */
static _Noreturn void platform_exit(int status);

/* Gives one word-aligned range of zeroes for the heap and its tables, or NULL. `*size` is the
   program's limit, or 0 for the default, and becomes the size given. Called once, if ever. */
static void *platform_reserve(size_t *size);

/* Says that the reserved range is about to be used up to `end`. */
static void platform_commit(void *end);

/* Offers whole blocks back to the system; true if they now read as zeroes. */
static bool platform_release(void *start, size_t size);

/* Hints that a range will be filled from its start, so that large pages suit it. */
static void platform_expect_growth(void *start, size_t size);

#if TIGER_DIAGNOSTICS
static const char *platform_setting(const char *name);
static size_t platform_microseconds(void);
#endif
