/* Machine words: attributes, bitmaps and copying. The runtime is GNU C, for gcc and clang. */

#ifdef __OPTIMIZE_SIZE__
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define NOINLINE __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Marks a function that compiled code calls: on x86-64 it aligns the stack only to 8 bytes. */
#ifdef __x86_64__
#define ENTRY __attribute__((force_align_arg_pointer))
#else
#define ENTRY
#endif

/* Keeps a pointer in a register or on the stack up to here, where the collector will find it. */
#define KEEP_ALIVE(pointer) __asm__ volatile("" : : "g"(pointer))

/* Lets a processor that needs alignment move whole words at this address. */
#define ALIGNED(pointer) __builtin_assume_aligned(pointer, sizeof(void *))

typedef unsigned char Byte;
typedef unsigned long Word;
typedef Word __attribute__((may_alias)) AnyWord;

#define WORD sizeof(Word)
#define WORD_BITS (8 * WORD)

_Static_assert(WORD == sizeof(void *), "a long must hold a pointer");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a header must be a word's low half");

INLINE size_t min(size_t a, size_t b) { return a < b ? a : b; }
INLINE size_t max(size_t a, size_t b) { return a > b ? a : b; }

/* The number whose decimal digits open `text`, or 0. Too large a one saturates. */
INLINE size_t parse_size(const char *text) {
    size_t value = 0;
    for (; *text >= '0' && *text <= '9'; text++)
        value = value < SIZE_MAX / 10 ? value * 10 + (size_t)(*text - '0') : SIZE_MAX;
    return value;
}

/* `unit` is a power of two. */
INLINE size_t round_up(size_t size, size_t unit) { return (size + unit - 1) & -unit; }

INLINE size_t lowest_bit(Word word) { return (size_t)__builtin_ctzl(word); }
INLINE size_t highest_bit(Word word) { return WORD_BITS - 1 - (size_t)__builtin_clzl(word); }

/* The builtin would call a library that freestanding builds lack. */
INLINE size_t count_bits(Word word) {
    const Word ones = ~(Word)0;
    word -= word >> 1 & ones / 3;
    word = (word & ones / 5) + (word >> 2 & ones / 5);
    return ((word + (word >> 4)) & ones / 17) * (ones / 255) >> (WORD_BITS - 8);
}

INLINE bool test_bit(const Word *bits, size_t i) {
    return bits[i / WORD_BITS] >> i % WORD_BITS & 1;
}
INLINE void set_bit(Word *bits, size_t i) { bits[i / WORD_BITS] |= (Word)1 << i % WORD_BITS; }

/* The first set bit from `i` on, or else `end`, which is a whole number of words. */
static size_t next_bit(const Word *bits, size_t i, size_t end) {
    for (; i < end; i = round_up(i + 1, WORD_BITS)) {
        Word rest = bits[i / WORD_BITS] >> i % WORD_BITS;
        if (rest) return i + lowest_bit(rest);
    }
    return end;
}

/* One past the last set bit up to and including `i`, or else 0. */
static size_t after_previous_bit(const Word *bits, size_t i) {
    for (size_t end = i + 1; end > 0; end = (end - 1) & -WORD_BITS) {
        Word rest = bits[(end - 1) / WORD_BITS] << -end % WORD_BITS;
        if (rest) return end - (WORD_BITS - 1 - highest_bit(rest));
    }
    return 0;
}

INLINE uint64_t load_8(const Byte *from) {
    uint64_t value;
    __builtin_memcpy(&value, from, 8);
    return value;
}

/* Copies `size` bytes out of a string, and clobbers up to 8 bytes before `to`. A header precedes a
   string's bytes, so reaching back is safe, and a short copy is then one move of a fixed size. */
INLINE void copy_reaching_back(Byte *to, const Byte *from, size_t size) {
    if (size <= 8) {
        __builtin_memcpy(to + size - 8, from + size - 8, 8);
        return;
    }
    for (size_t i = 0; i + 16 < size; i += 16) __builtin_memcpy(to + i, from + i, 16);
    __builtin_memcpy(to + size - 16, from + size - 16, 16);
}

/* From this size on, memcpy and memset repay the cost of starting them. */
enum { LONG_COPY = 512 };
