/* Strings. Most are short, so each operation has a path with no call and no loop over bytes. */

#define CHAR(c) {TIGER_BYTES, 1, {c}}
#define CHARS_4(c) CHAR(c), CHAR(c + 1), CHAR(c + 2), CHAR(c + 3)
#define CHARS_16(c) CHARS_4(c), CHARS_4(c + 4), CHARS_4(c + 8), CHARS_4(c + 12)
#define CHARS_64(c) CHARS_16(c), CHARS_16(c + 16), CHARS_16(c + 32), CHARS_16(c + 48)

__attribute__((aligned(16))) const TigerChar tiger_chars[257] = {
    {TIGER_BYTES, 0, {0}}, CHARS_64(0), CHARS_64(64), CHARS_64(128), CHARS_64(192),
};

/* The shared string of no bytes or one. */
INLINE const TigerString *tiny_string(const Byte *bytes, size_t length) {
    return (const TigerString *)&tiger_chars[length == 0 ? 0 : bytes[0] + 1];
}

/* Comes after the bytes are copied, since that may clobber the header. */
INLINE TigerString *finish_string(Object *object, size_t length) {
    object->header = TIGER_BYTES;
    object->length = (int32_t)length;
    return (TigerString *)object;
}

INLINE Byte *bytes_of(Object *object) { return (Byte *)object + SEQUENCE_HEADER; }

static TigerString *new_string(size_t length) {
    if (length > INT32_MAX) out_of_memory();
    return finish_string(allocate(sequence_size(length), false), length);
}

/* A string of the given bytes, which may lie in the heap. */
ENTRY NOINLINE static const TigerString *string_from(const Byte *bytes, size_t length) {
    if (length < 2) return tiny_string(bytes, length);
    TigerString *s = new_string(length);
    __builtin_memcpy(s->bytes, bytes, length);
    return s;
}

ENTRY NOINLINE static const TigerString *concat_slowly(const TigerString *a, const TigerString *b) {
    TigerString *s = new_string((size_t)a->length + (size_t)b->length);
    __builtin_memcpy(s->bytes, a->bytes, (size_t)a->length);
    __builtin_memcpy(s->bytes + a->length, b->bytes, (size_t)b->length);
    return s;
}

ENTRY const TigerString *tiger_concat(const TigerString *a, const TigerString *b) {
    size_t left = (size_t)a->length, right = (size_t)b->length, length = left + right;
    if (left == 0) return b;
    if (right == 0) return a;
    if (UNLIKELY(length >= LONG_COPY || !fits_run(sequence_size(length))))
        return concat_slowly(a, b);
    Object *s = bump(sequence_size(length));
    copy_reaching_back(bytes_of(s) + left, b->bytes, right);
    copy_reaching_back(bytes_of(s), a->bytes, left);
    return finish_string(s, length);
}

ENTRY const TigerString *tiger_substring(const TigerString *s, int32_t first, int32_t n) {
    const Byte *bytes = s->bytes + first;
    size_t length = (size_t)n;
    if (length < 2) return tiny_string(bytes, length);
    if (n == s->length) return s;
    if (UNLIKELY(length >= LONG_COPY || !fits_run(sequence_size(length))))
        return string_from(bytes, length);
    Object *part = bump(sequence_size(length));
    copy_reaching_back(bytes_of(part), bytes, length);
    return finish_string(part, length);
}

ENTRY int32_t tiger_string_equal(const TigerString *a, const TigerString *b) {
    if (a == b) return 1;
    if (a->length != b->length) return 0;
    size_t length = (size_t)a->length;
    for (size_t i = 0; i + 8 < length; i += 8)
        if (load_8(a->bytes + i) != load_8(b->bytes + i)) return 0;
    /* This may reach back into the headers, which agree in all but their first byte. */
    return load_8(a->bytes + length - 8) == load_8(b->bytes + length - 8);
}

ENTRY int32_t tiger_string_compare(const TigerString *a, const TigerString *b) {
    size_t shared = min((size_t)a->length, (size_t)b->length);
    for (size_t i = 0; i < shared; i += WORD) {
        Word difference = *(const AnyWord *)(a->bytes + i) ^ *(const AnyWord *)(b->bytes + i);
        if (difference == 0) continue;
        size_t first = i + lowest_bit(difference) / 8;
        if (first >= shared) break; /* only the padding differs */
        return a->bytes[first] < b->bytes[first] ? -1 : 1;
    }
    return (a->length > b->length) - (a->length < b->length);
}
