/* Reading an object's header: its size, its pointers and the collector's bits. */

typedef struct __attribute__((may_alias)) {
    uint32_t header;
    int32_t length; /* only in a sequence */
} Object;

/* A field, element or root that holds nil, a static string or an object in the heap. */
typedef Object *__attribute__((may_alias)) Slot;

enum {
    FORWARDED = 1, /* the object has moved, and its first word is the new address plus this bit */
    OLD = 4,       /* it has survived a collection */
    SEQUENCE_HEADER = 8,
};

typedef struct {
    size_t size;
    Slot *pointers, *end; /* the pointers always come last */
} Layout;

INLINE bool is_sequence(const Object *object) { return (object->header >> 4 & 0x3fff) == 0; }

INLINE Layout layout_of(const Object *object) {
    uint32_t header = object->header;
    size_t data_words = header >> 4 & 0x3fff, pointers = header >> 18;
    size_t size = (data_words + pointers) * WORD;
    if (is_sequence(object)) {
        size_t length = (size_t)object->length;
        bool holds_pointers = pointers == TIGER_POINTERS >> 18;
        size_t bytes = holds_pointers ? length * WORD : length << 2 * pointers;
        size = round_up(SEQUENCE_HEADER + bytes, WORD);
        pointers = holds_pointers ? length : 0;
    }
    Slot *end = (Slot *)((Byte *)object + size);
    return (Layout){size, end - pointers, end};
}

static size_t size_of(const Object *object) { return layout_of(object).size; }

INLINE Object *new_address(const Object *object) {
    return (Object *)(*(const AnyWord *)object - FORWARDED);
}

/* Copies an object and leaves its new address behind. */
INLINE void move_object(Object *to, Object *from, size_t size) {
    AnyWord *target = (AnyWord *)to, *source = (AnyWord *)from;
    if (size <= 4 * WORD && size >= 2 * WORD) {
        size_t last = size / WORD - 2;
        __builtin_memcpy(ALIGNED(target + last), ALIGNED(source + last), 2 * WORD);
        __builtin_memcpy(ALIGNED(target), ALIGNED(source), 2 * WORD);
    } else if (size < LONG_COPY) {
        for (size_t i = 0; i < size / WORD; i++) {
            Word word = source[i];
            KEEP_ALIVE(word); /* or the loop becomes a call */
            target[i] = word;
        }
    } else {
        __builtin_memcpy(target, source, size);
    }
    to->header = from->header | OLD | TIGER_WATCHED;
    *source = (Word)to + FORWARDED;
}

ENTRY int32_t tiger_shortest(const void *rows, int32_t first, int32_t last) {
    const TigerString *array = rows;
    const Slot *row = (const Slot *)array->bytes;
    if (first < 0 || last < first || last >= array->length) return 0;
    int32_t least = INT32_MAX;
    for (int32_t k = first; k <= last; k++) {
        int32_t length = ((const TigerString *)row[k])->length;
        if (length < least) least = length;
    }
    return least;
}
