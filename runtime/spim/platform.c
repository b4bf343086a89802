/* The runtime for SPIM. generate.py turns this file into runtime.s, which the compiler embeds.

   SPIM ends with status 0 when a program passes one of its limits, so the program keeps within the
   sizes in tiger_program, and the compiler names the flags that make SPIM allow that much. */
#define TIGER_BLOCK_BITS 11
#define TIGER_BUFFER_SIZE 256
#define TIGER_DIAGNOSTICS 0

/* A system call costs SPIM about as much as an instruction. With no buffer, nothing is lost when a
   run is stopped, and a program that is stepped through prints as it goes. */
#define TIGER_BUFFERED_OUTPUT 0

#include "../core.c"

/* The descriptors of standard output and error: 1 and 2, unless they are kept apart from SPIM's. */
extern const int tiger_streams[2];

enum { SBRK = 9, PRINT_CHARACTER = 11, READ = 14, WRITE = 15, EXIT = 17 };
enum { END_OF_TRANSMISSION = 4 };

__attribute__((always_inline)) INLINE Word system_call(Word number, Word a, Word b, Word c) {
    register Word v0 __asm__("v0") = number;
    register Word a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c;
    __asm__ volatile("syscall" : "+r"(v0) : "r"(a0), "r"(a1), "r"(a2) : "memory");
    return v0;
}

/* The call that reads one character cannot tell a NUL from a line end or the end of input. */
static ptrdiff_t platform_read(void *bytes, size_t size) {
    return (ptrdiff_t)system_call(READ, 0, (Word)bytes, size);
}

static ptrdiff_t platform_write(int stream, const void *bytes, size_t size) {
    stream = tiger_streams[stream - STANDARD_OUTPUT];
    if (stream != STANDARD_OUTPUT)
        return (ptrdiff_t)system_call(WRITE, (Word)stream, (Word)bytes, size);
    /* Only the printing calls reach a simulator's console window. */
    for (size_t i = 0; i < size; i++) system_call(PRINT_CHARACTER, ((const Byte *)bytes)[i], 0, 0);
    return (ptrdiff_t)size;
}

static void platform_flushing(bool flushing) { (void)flushing; }

static void platform_exit(int status) {
    /* Whoever kept the streams apart is listening to SPIM's, to tell this end from any other. */
    if (tiger_streams[0] != STANDARD_OUTPUT) system_call(PRINT_CHARACTER, END_OF_TRANSMISSION, 0, 0);
    system_call(EXIT, (Word)status, 0, 0);
    __builtin_unreachable();
}

static Word data_end(void) { return system_call(SBRK, 0, 0, 0); }

/* SPIM clears all that it hands out, so the heap is asked for only as it is used. */
static void *platform_reserve(size_t *size) {
    (void)size;
    return (void *)data_end();
}

static void platform_commit(void *end) {
    Word known = data_end();
    if ((Word)end > known) system_call(SBRK, (Word)end - known, 0, 0);
}

static bool platform_release(void *start, size_t size) {
    (void)start, (void)size;
    return false;
}

static void platform_expect_growth(void *start, size_t size) { (void)start, (void)size; }

typedef Word __attribute__((aligned(1), may_alias)) UnalignedWord;

void *memcpy(void *to, const void *from, size_t size) {
    Byte *next = to, *end = next + size;
    const Byte *source = from;
    for (Byte *words_end = next + (size & -WORD); next != words_end; next += WORD, source += WORD)
        *(UnalignedWord *)next = *(const UnalignedWord *)source;
    while (next != end) *next++ = *source++;
    return to;
}

/* The core only ever clears whole words. */
void *memset(void *to, int zero, size_t size) {
    for (AnyWord *next = to, *end = next + size / WORD; next != end; next++) *next = (Word)zero;
    return to;
}

#define STACK_TOP 0x80000000u

enum {
    DEFAULT_STACK = 256 * 1024,
    STACK_MARGIN = 4096, /* for the runtime's own frames, and small ones that make no check */
};

_Noreturn void tiger_start(void) {
    /* SPIM at least doubles its stack whenever it grows it, which after one odd step would pass
       the default limit early. This takes it there in one step. */
    *(volatile Word *)(STACK_TOP - DEFAULT_STACK + WORD) = 0;
    runtime_start(&tiger_program, __builtin_dwarf_cfa(), false);
    tiger_state.stack_limit = (Byte *)(STACK_TOP - tiger_program.stack_size + STACK_MARGIN);
    tiger_program.main();
    tiger_exit(0);
}
