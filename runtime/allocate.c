/* Allocation: the next run of the nursery, else a collection, else compaction, else the error. */

static void start_heap(void) {
    size_t size = program->heap_size;
    Byte *start = platform_reserve(&size);
    if (!start) out_of_memory();
    size_t taken = start_grey(start, size);
    start_blocks(start + taken, size - taken);
    set_budget();
}

static void run_minor(void) {
    before_collection();
    collect_minor();
    after_collection(MINOR);
}

static void run_full(size_t sparse) {
    before_collection();
    collect_full(sparse);
    after_collection(FULL);
}

/* The collection that is due before `size` more bytes are allocated. */
static void collect(size_t size) {
    run_minor();
    if (stress_wants_full()) run_full(BLOCK);
    else if (pace.growth + size > pace.allowance) run_full(BLOCK / 4);
}

/* Gives NULL if the heap is full or, when `paced`, if a collection is due. */
static Object *try_allocate(size_t size, bool zeroed, bool paced) {
    if (size > LARGE_OBJECT) {
        bool due = nursery.allocated > 0 && nursery.allocated + size > pace.budget;
        return paced && due ? NULL : take_large(size, zeroed);
    }
    while (size > (size_t)(nursery.run_end - tiger_state.heap_next) && !open_hole(size))
        if ((paced && nursery.allocated >= pace.budget) || !open_block(size)) return NULL;
    Byte *object = tiger_state.heap_next;
    tiger_state.heap_next = object + size;
    if (under_stress()) tiger_state.heap_limit = tiger_state.heap_next;
    return (Object *)object;
}

/* Compacts for as long as that frees blocks. A heap with almost no room counts as full, or the
   program would crawl from one full collection to the next. */
static Object *allocate_in_full_heap(size_t size, bool zeroed) {
    for (size_t round = 0;; round++) {
        run_minor();
        size_t used = heap.used;
        run_full(round == 0 ? BLOCK / 4 : BLOCK - BLOCK / 4);
        if (pace.live / BLOCK + size / BLOCK + 2 * heap.spare > heap.count) out_of_memory();
        bool stuck = round > 0 && heap.used >= used;
        Object *object =
            stuck || available_blocks() > heap.spare ? try_allocate(size, zeroed, false) : NULL;
        if (object) return object;
        if (stuck) out_of_memory();
    }
}

/* `zeroed` applies only to a large object. */
ENTRY NOINLINE static Object *allocate_slowly(size_t size, bool zeroed) {
    if (!heap.start) start_heap();
    if (size / BLOCK >= heap.count) out_of_memory();
    Object *object = stress_is_due() ? NULL : try_allocate(size, zeroed, true);
    if (object) return object;
    collect(size);
    object = try_allocate(size, zeroed, false);
    return object ? object : allocate_in_full_heap(size, zeroed);
}

INLINE bool fits_run(size_t size) {
    return size <= (size_t)(tiger_state.heap_limit - tiger_state.heap_next);
}

INLINE Object *bump(size_t size) {
    Byte *object = tiger_state.heap_next;
    tiger_state.heap_next = object + size;
    return (Object *)object;
}

INLINE Object *allocate(size_t size, bool zeroed) {
    return size <= LARGE_OBJECT && fits_run(size) ? bump(size) : allocate_slowly(size, zeroed);
}

ENTRY void *tiger_allocate(size_t size) { return allocate(size, false); }

INLINE size_t sequence_size(size_t bytes) { return round_up(SEQUENCE_HEADER + bytes, WORD); }

/* `pattern` is the fill value, repeated to a word. */
INLINE Object *new_array(uint32_t header, int32_t length, size_t element_size, Word pattern) {
    if ((uint32_t)length > min(INT32_MAX, PTRDIFF_MAX / element_size)) out_of_memory();
    size_t size = sequence_size((size_t)length * element_size);
    Object *array = allocate(size, pattern == 0);
    if (pattern != 0 || size <= LARGE_OBJECT) {
        /* Pairs of words, from the end: an odd one out lands on the header. */
        const Word pair[2] = {pattern, pattern};
        for (size_t end = size; end > SEQUENCE_HEADER; end -= sizeof pair)
            __builtin_memcpy(ALIGNED((Byte *)array + end - sizeof pair), pair, sizeof pair);
    }
    array->header = header;
    array->length = length;
    return array;
}

ENTRY void *tiger_new_bytes(int32_t length, int32_t fill) {
    return new_array(TIGER_BYTES, length, 1, (Byte)fill * (~(Word)0 / 0xff));
}

ENTRY void *tiger_new_ints(int32_t length, int32_t fill) {
    return new_array(TIGER_INTS, length, 4, (uint32_t)fill * (~(Word)0 / 0xffffffff));
}

ENTRY void *tiger_new_pointers(int32_t length, void *fill) {
    Object *array = new_array(TIGER_POINTERS, length, WORD, (Word)fill);
    KEEP_ALIVE(fill);
    return array;
}
