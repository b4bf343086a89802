/* Where objects are born: runs of free bytes for bump allocation, and blocks for large objects.

   A run is a whole free block, or a hole between the objects of a pinned one. Whatever is left of a
   run starts with a GAP word, so a block can be walked to find the object around an address. */

/* No object is forwarded while blocks are walked, so the bit is free to mean this. */
enum { GAP = FORWARDED };

#define LARGE_OBJECT (BLOCK / 2)

static struct {
    Block *blocks;    /* every young block */
    Block *recycled;  /* pinned blocks whose holes may be used */
    Block *current;   /* the block of the current run */
    Byte *run_end;    /* heap_limit, unless stress lowers that */
    size_t allocated; /* bytes handed out since the last collection */
} nursery;

/* Finds the hole at or after word `*from` of a block of end-to-end objects, and gives its words. */
static size_t find_hole(size_t n, size_t *from) {
    size_t end;
    while ((end = next_marked(n, *from)) == *from && end < BLOCK_WORDS)
        *from += size_of(object_at(n, end)) / WORD;
    return end - *from;
}

#define FOR_EACH_HOLE(from, words, n) \
    for (size_t from = 0, words; (words = find_hole(n, &from)) > 0; from += words)

/* Lets the nursery use the holes of a pinned block, if they are worth the visit. */
static void offer_holes(size_t n) {
    Block *block = &heap.blocks[n];
    size_t room = 0;
    FOR_EACH_HOLE(from, words, n) {
        object_at(n, from)->header = GAP;
        room += words * WORD;
    }
    if (room < BLOCK / 4) return;
    block->room = (uint16_t)room;
    block->next = nursery.recycled;
    nursery.recycled = block;
}

static void add_young_block(Block *block, size_t room) {
    block->next = nursery.blocks;
    nursery.blocks = block;
    nursery.allocated += room;
}

static void set_run(Byte *start, size_t size) {
    tiger_state.heap_next = start;
    tiger_state.heap_limit = nursery.run_end = (Byte *)((Word)start + size);
}

static void close_run(void) {
    if (tiger_state.heap_next < nursery.run_end) ((Object *)tiger_state.heap_next)->header = GAP;
    tiger_state.heap_next = tiger_state.heap_limit = nursery.run_end;
}

/* Opens a run of at least `size` bytes later in the current block, if there is one. */
static bool open_hole(size_t size) {
    close_run();
    if (!nursery.current) return false;
    size_t n = number_of(nursery.current), from = (size_t)(nursery.run_end - block_start(n)) / WORD;
    for (size_t words; (words = find_hole(n, &from)) > 0; from += words) {
        if (words * WORD < size) continue;
        set_run((Byte *)object_at(n, from), words * WORD);
        return true;
    }
    return false;
}

/* Moves to another block; false if the heap is full. The run may still be too short. */
static bool open_block(size_t size) {
    /* A bigger object would pass over, and so waste, many holes. */
    Block *block = size <= BLOCK / 16 || available_blocks() == 0 ? nursery.recycled : NULL;
    if (block) {
        nursery.recycled = block->next;
        heap.kinds[number_of(block)] = NURSERY;
        set_run(block_start(number_of(block)), 0);
    } else {
        block = take_block(NURSERY, 1);
        if (!block) return false;
        block->room = BLOCK;
        Byte *start = block_start(number_of(block));
        /* What is skipped looks like a string that nothing points to. */
        size_t skip = stagger(number_of(block), size, min(size, BLOCK % size));
        if (skip > 0) *(Object *)start = (Object){TIGER_BYTES, (int32_t)(skip - SEQUENCE_HEADER)};
        set_run(start + skip, BLOCK - skip);
    }
    nursery.current = block;
    add_young_block(block, block->room);
    return true;
}

/* Gives a large object, or NULL if the heap has no room. Fresh pages need no clearing. */
static Object *take_large(size_t size, bool zeroed) {
    size_t span = (size + BLOCK - 1) / BLOCK;
    Block *block = take_run(span);
    if (!block) return NULL;
    size_t n = number_of(block);
    for (size_t i = 0; i < span; i++) {
        if (zeroed && block[i].dirty) __builtin_memset(block_start(n + i), 0, BLOCK);
        block[i].dirty = true;
    }
    /* Elements start on a cache line, a varying one so that arrays do not evict each other. */
    size_t offset = (n * 17 % 64 + 1) * 64 - SEQUENCE_HEADER;
    if (offset <= span * BLOCK - size) block->offset = (uint16_t)offset;
    add_young_block(block, span * BLOCK);
    return object_at(n, 0);
}

/* Records where each object of a nursery block starts. */
static void index_block(size_t n) {
    Word *starts = heap.starts[n].words;
    heap.starts[n] = (Bitmap){{0}};
    for (size_t i = 0; i < BLOCK_WORDS;) {
        const Object *object = (const Object *)(block_start(n) + i * WORD);
        if (object->header & GAP) {
            i = next_marked(n, i);
        } else {
            set_bit(starts, i);
            i += layout_of(object).size / WORD;
        }
    }
    heap.blocks[n].indexed = true;
}
