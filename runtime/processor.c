/* What the processor can do, for compiled code that has a faster way when it can. */
#ifdef __x86_64__
#include <cpuid.h>

int32_t tiger_has_vectors;

/* AVX2 needs both a processor that has it and a system that saves its registers. */
static void start_processor(void) {
    enum { SAVES_XMM_AND_YMM = 6 };
    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    if (!(c & bit_OSXSAVE) || !(c & bit_AVX)) return;
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & SAVES_XMM_AND_YMM) != SAVES_XMM_AND_YMM) return;
    tiger_has_vectors = __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}
#else
static void start_processor(void) {}
#endif
