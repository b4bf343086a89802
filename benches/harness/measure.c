/* usage: measure REPORT COMMAND...

   Runs a command under limits of time and output, and writes its wall seconds, processor seconds
   and peak resident bytes to the file REPORT. A process inherits its parent's peak across fork and
   exec, so a command that Python started directly would never seem smaller than Python. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_LIMIT = 600, FILE_SIZE_LIMIT = 1 << 30 };

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

static double seconds(struct timeval t) { return t.tv_sec + t.tv_usec * 1e-6; }

static int fail(const char *what) {
    perror(what);
    return 127;
}

int main(int argc, char **argv) {
    if (argc < 3) return 64;
    double start = now();
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_SIZE_LIMIT, FILE_SIZE_LIMIT});
        alarm(SECONDS_LIMIT);
        execvp(argv[2], argv + 2);
        return fail(argv[2]);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) return fail("measure");
    double wall = now() - start;

    FILE *report = fopen(argv[1], "w");
    if (report == NULL) return fail(argv[1]);
    fprintf(report, "%f %f %ld\n", wall, seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss * 1024);
    if (fclose(report) != 0) return fail(argv[1]);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
