/* Minor and full collections: what each frees, and when the next is due.

   Every survivor of a minor collection is old. A full collection always follows a minor one, so it
   meets no young objects and an empty remembered set. */

#define LEAST_NURSERY (16 * BLOCK)
#define MOST_NURSERY (1024 * BLOCK) /* unless the stack is deep */
#define LEAST_GROWTH (256 * BLOCK)

static struct {
    size_t nursery;   /* the size that survival has called for */
    size_t budget;    /* bytes to allocate before the next minor collection */
    size_t live;      /* bytes that survived the last full collection */
    size_t growth;    /* of the old generation since then */
    size_t allowance; /* the growth that calls for the next */
} pace = {LEAST_NURSERY, LEAST_NURSERY, 0, 0, LEAST_GROWTH};

static void poison_dead(size_t n);

/* Frees the young blocks in which nothing stayed. The others are set aside until a full collection,
   which most likely finds their objects dead or movable; meanwhile they count as growth. */
static size_t retire_young_blocks(void) {
    size_t set_aside = 0;
    for (Block *block = nursery.blocks; block; block = block->next) {
        size_t n = number_of(block);
        poison_dead(n);
        if (next_marked(n, 0) == BLOCK_WORDS) {
            free_block(n);
        } else {
            heap.kinds[n] = heap.kinds[n] == NURSERY ? PINNED : OLD_LARGE;
            block->indexed = false;
            set_aside += is_large(heap.kinds[n]) ? block->span * BLOCK : block->room;
        }
    }
    nursery.blocks = nursery.current = NULL;
    set_run(NULL, 0);
    return set_aside;
}

/* A small nursery stays in the cache; a large one gives objects time to die. The last doubling
   takes as much fresh memory as all before it, so only heavy survival repays it. */
static void resize_nursery(size_t work) {
    if (work > pace.nursery / 2) pace.nursery *= 4;
    else if (work > pace.nursery / 4) pace.nursery *= 2;
    else if (work > pace.nursery / 32)
        pace.nursery = max(pace.nursery, min(2 * pace.nursery, MOST_NURSERY / 2));
    else if (work < pace.nursery / 512) pace.nursery -= pace.nursery / 8;
    pace.nursery = min(max(pace.nursery, max(LEAST_NURSERY, pace.live / 16)), MOST_NURSERY);
}

/* Allocating in proportion to the stack between scans of it keeps deep recursion linear. Half of
   what is free is left for survivors. */
static void set_budget(void) {
    pace.budget = min(max(pace.nursery, traced.roots), max(available_blocks() / 2, 1) * BLOCK);
    nursery.allocated = 0;
    heap.next_run = 0;
}

static void collect_minor(void) {
    close_run();
    trace_heap(MINOR);
    /* Allocation alone counts a little, so that dropped data is found even if nothing is promoted.
     */
    pace.growth += traced.kept + retire_young_blocks() + nursery.allocated / 64;
    if (nursery.allocated >= pace.budget / 2) resize_nursery(traced.kept + traced.scanned / 2);
    set_budget();
}

/* The bytes that a block's marked objects take up. */
static size_t occupancy(size_t n) {
    size_t bytes = 0;
    if (heap.kinds[n] == CELLS) {
        for (size_t i = 0; i < BLOCK_WORDS / WORD_BITS; i++)
            bytes += count_bits(heap.marks[n].words[i]);
        return bytes * heap.blocks[n].cell_words * WORD;
    }
    FOR_EACH_MARKED(cell, n) bytes += size_of(object_at(n, cell));
    return bytes;
}

static bool starts_objects(size_t n) { return heap.kinds[n] != FREE && heap.kinds[n] != TAIL; }

/* Clears the marks, and chooses the blocks to evacuate while there is room for their objects. Cells
   that are still sparse now were not wanted for a whole cycle. */
static void prepare_blocks(size_t sparse) {
    size_t room = (heap.count - heap.used) * BLOCK;
    for (size_t n = heap.top; n-- > 0;) {
        if (!starts_objects(n)) continue;
        if (heap.kinds[n] != OLD_LARGE) {
            size_t bytes = occupancy(n);
            heap.blocks[n].evacuating = bytes <= min(room, heap.kinds[n] == CELLS ? sparse : BLOCK);
            if (heap.blocks[n].evacuating) room -= bytes;
            heap.starts[n] = heap.marks[n];
        }
        heap.marks[n] = (Bitmap){{0}};
    }
}

/* Goes downwards, so that the lists it builds offer the lowest blocks first. */
static void sweep_blocks(void) {
    pace.live = 0;
    for (size_t n = heap.top; n-- > 0;) {
        if (!starts_objects(n)) continue;
        Block *block = &heap.blocks[n];
        size_t bytes = occupancy(n);
        pace.live += bytes;
        block->evacuating = false;
        poison_dead(n);
        if (bytes == 0) free_block(n);
        else if (heap.kinds[n] == PINNED) offer_holes(n);
        else if (heap.kinds[n] == CELLS &&
                 block->offset + bytes + block->cell_words * WORD <= BLOCK)
            offer_cells(block);
    }
}

/* Evacuates blocks of cells that hold at most `sparse` bytes. */
static void collect_full(size_t sparse) {
    size_t spare = heap.spare;
    heap.spare = 0;
    nursery.recycled = NULL;
    forget_free_cells();
    prepare_blocks(sparse);
    trace_heap(FULL);
    forget_free_cells();
    sweep_blocks();
    heap.spare = spare;

    pace.growth = 0;
    pace.allowance = max(LEAST_GROWTH, pace.live + 2 * traced.roots);
    set_budget();
    release_free_blocks((pace.allowance + 2 * pace.budget) / BLOCK);
}
