/* The runtime for x86-64 Linux with no C library: main.c, and just as much of libc as it calls.

   A program then links in a third of the time, and starts with a dozen system calls. */
#include "main.c"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>

static char **environment;
static int error_number;

/* The kernel leaves the argument count on top of the stack. */
__asm__(".pushsection .text\n"
        ".globl _start\n"
        "_start: mov %rsp, %rdi\n"
        "        call tiger_start_process\n"
        "tiger_return_from_signal: mov $15, %eax\n" /* rt_sigreturn */
        "        syscall\n"
        ".popsection");

__attribute__((visibility("hidden"))) void tiger_return_from_signal(void);

void tiger_start_process(long *top) {
    environment = (char **)(top + 1 + top[0] + 1);
    _exit(main());
}

static long system_call(long number, long a, long b, long c, long d, long e, long f) {
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    if (number >= 0 || number < -4095) return number;
    error_number = (int)-number;
    return -1;
}

#define CALL(name, a, b, c) system_call(SYS_##name, (long)(a), (long)(b), (long)(c), 0, 0, 0)

int *__errno_location(void) { return &error_number; }
int open(const char *path, int flags, ...) { return (int)CALL(open, path, flags, 0); }
int close(int stream) { return (int)CALL(close, stream, 0, 0); }
ssize_t read(int stream, void *bytes, size_t size) { return CALL(read, stream, bytes, size); }
ssize_t write(int stream, const void *bytes, size_t size) {
    return CALL(write, stream, bytes, size);
}
int poll(struct pollfd *streams, nfds_t count, int wait) {
    return (int)CALL(poll, streams, count, wait);
}
int mprotect(void *start, size_t size, int access) {
    return (int)CALL(mprotect, start, size, access);
}
int madvise(void *start, size_t size, int advice) {
    return (int)CALL(madvise, start, size, advice);
}
int getrlimit(int resource, struct rlimit *limit) {
    return (int)CALL(getrlimit, resource, limit, 0);
}
int clock_gettime(clockid_t clock, struct timespec *now) {
    return (int)CALL(clock_gettime, clock, now, 0);
}
int sigaltstack(const stack_t *new, stack_t *old) { return (int)CALL(sigaltstack, new, old, 0); }
int raise(int signal) { return (int)CALL(kill, CALL(getpid, 0, 0, 0), signal, 0); }
unsigned alarm(unsigned seconds) { return (unsigned)CALL(alarm, seconds, 0, 0); }

void _exit(int status) {
    for (;;) CALL(exit_group, status, 0, 0);
}

void *mmap(void *start, size_t size, int access, int flags, int file, off_t offset) {
    return (void *)system_call(SYS_mmap, (long)start, (long)size, access, flags, file, offset);
}

int isatty(int stream) {
    struct winsize size;
    return CALL(ioctl, stream, TIOCGWINSZ, &size) == 0;
}

/* Answers only for the size of a page and the count of physical pages. */
long sysconf(int name) {
    enum { PAGE = 4096 };
    if (name == _SC_PAGESIZE) return PAGE;
    struct sysinfo machine;
    return CALL(sysinfo, &machine, 0, 0) == 0 ? (long)(machine.totalram * machine.mem_unit / PAGE)
                                              : -1;
}

/* Ignores the mask, and reports only the old handler. */
int sigaction(int signal, const struct sigaction *new, struct sigaction *old) {
    enum { HAS_RESTORER = 0x04000000 };
    struct {
        void (*handler)(int);
        long flags;
        void (*restorer)(void);
        long mask;
    } action = {new->sa_handler, new->sa_flags | HAS_RESTORER, tiger_return_from_signal, 0};
    long result = system_call(SYS_rt_sigaction, signal, (long)&action, (long)&action,
                              sizeof action.mask, 0, 0);
    old->sa_handler = action.handler;
    return (int)result;
}

char *getenv(const char *name) {
    for (char **entry = environment; *entry; entry++) {
        size_t i = 0;
        while (name[i] && name[i] == (*entry)[i]) i++;
        if (!name[i] && (*entry)[i] == '=') return *entry + i + 1;
    }
    return NULL;
}

void *memcpy(void *to, const void *from, size_t size) {
    Byte *next = to;
    const Byte *source = from;
    if (size >= LONG_COPY) {
        __asm__ volatile("rep movsb" : "+D"(next), "+S"(source), "+c"(size) : : "memory");
    } else if (size >= 8) {
        copy_reaching_back(next + 8, source + 8, size - 8);
        __builtin_memcpy(next, source, 8);
    } else {
        for (size_t i = 0; i < size; i++) next[i] = source[i];
    }
    return to;
}

void *memset(void *to, int byte, size_t size) {
    void *next = to;
    __asm__ volatile("rep stosb" : "+D"(next), "+c"(size) : "a"(byte) : "memory");
    return to;
}
