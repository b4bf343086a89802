/* The platform layer for POSIX systems: input and output, memory, and its limits. Whoever owns
   the process decides what reading, writing and exiting mean. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define MEGABYTE ((size_t)1 << 20)

/* Says whether a failed call is worth repeating, and waits until it is. */
static bool can_retry(int stream, short event) {
    if (errno != EAGAIN) return errno == EINTR;
    poll(&(struct pollfd){.fd = stream, .events = event}, 1, -1);
    return true;
}

static ptrdiff_t read_input(void *bytes, size_t size) {
    for (;;) {
        ptrdiff_t count = read(STDIN_FILENO, bytes, size);
        if (count >= 0) return count;
        if (errno == EBADF) return 0; /* a closed input is an empty one */
        if (!can_retry(STDIN_FILENO, POLLIN)) return -1;
    }
}

static ptrdiff_t write_stream(int stream, const void *bytes, size_t size) {
    for (;;) {
        ptrdiff_t count = write(stream, bytes, size);
        if (count >= 0) return count;
        if (errno == EPIPE) platform_exit(128 + SIGPIPE); /* as if the signal were not ignored */
        if (!can_retry(stream, POLLOUT)) return -1;
    }
}

static size_t resource_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < SIZE_MAX ? (size_t)limit.rlim_cur
                                                                         : SIZE_MAX;
}

/* What a Linux container may use before the kernel kills it with no message. */
static size_t container_limit(void) {
    int file = open("/sys/fs/cgroup/memory.max", O_RDONLY);
    if (file < 0) return SIZE_MAX;
    char text[20] = {0};
    size_t limit = read(file, text, sizeof text - 1) > 0 ? parse_size(text) : 0;
    close(file);
    return limit > 0 ? limit : SIZE_MAX;
}

/* What the stack and the heap share: the machine's memory, unless a container or `ulimit` allows
   less. */
static size_t memory_size(void) {
    static size_t size;
    if (size > 0) return size;
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t physical = min((size_t)sysconf(_SC_PHYS_PAGES), SIZE_MAX / 2 / page) * page;
    size = min(physical, container_limit());
    return size = min(size, min(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)));
}

/* Maps `*size` bytes that cost nothing until used, or as many as the system allows. */
static Byte *map_lazily(size_t *size) {
    for (;; *size = (*size - *size / 8) & -MEGABYTE) {
        void *start = mmap(NULL, *size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
        if (start != MAP_FAILED) return start;
        if (*size <= MEGABYTE) return NULL;
    }
}

static void *platform_reserve(size_t *size) {
    if (*size == 0) *size = min(memory_size() / 2 / MEGABYTE, 4096) * MEGABYTE;
    return map_lazily(size);
}

static void platform_commit(void *end) { (void)end; }

static bool platform_release(void *start, size_t size) {
#ifdef __linux__
    /* Where pages are larger than blocks, the kernel would round the range up over live data. */
    return (size_t)sysconf(_SC_PAGESIZE) <= BLOCK && madvise(start, size, MADV_DONTNEED) == 0;
#else
    madvise(start, size, MADV_FREE);
    return false;
#endif
}

static void platform_expect_growth(void *start, size_t size) {
#ifdef MADV_HUGEPAGE
    madvise(start, size, MADV_HUGEPAGE);
#else
    (void)start, (void)size;
#endif
}

/* A stack grows down from `base` to `limit`, below which lies a guard that faults when touched. */
typedef struct {
    Byte *limit, *base;
} Stack;

/* Larger than the 64 KB that a frame may take without probing its pages. */
#define STACK_GUARD MEGABYTE

/* `size` is 0 for the default. `base` is NULL if there is no memory. */
static Stack map_stack(size_t size) {
    if (size == 0) size = min(memory_size() / 3, 128 * WORD * MEGABYTE);
    size = round_up(min(size, SIZE_MAX / 2), 65536) + STACK_GUARD;
    Byte *start = map_lazily(&size);
    if (!start || size <= STACK_GUARD || mprotect(start, STACK_GUARD, PROT_NONE) != 0)
        return (Stack){NULL, NULL};
    if (size > 8 * MEGABYTE)
        platform_expect_growth(start + STACK_GUARD, size - STACK_GUARD - 2 * MEGABYTE);
    return (Stack){start + STACK_GUARD, start + size};
}

static bool in_guard(Stack stack, const void *address) {
    return (Word)stack.limit - 1 - (Word)address < STACK_GUARD;
}

#if TIGER_DIAGNOSTICS
static const char *platform_setting(const char *name) { return getenv(name); }

static size_t platform_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (size_t)now.tv_sec * 1000000 + (size_t)now.tv_nsec / 1000;
}
#endif
