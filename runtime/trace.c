/* Finds what the program can reach, and moves what may be moved.

   A minor trace follows pointers only into the young generation and copies what it finds to cells.
   A full trace marks everything, and copies only out of the blocks chosen for evacuation. Roots on
   the stack are ambiguous, so the objects that they may name are pinned before anything moves.
   After Shahriyar, Blackburn and McKinley, "Fast Conservative Garbage Collection" (2014).

   Tracing cannot fail. With no cell to copy to, an object stays where it is. With no room on the
   grey stack, its block is noted, and every marked object there is scanned later. */

typedef enum { MINOR, FULL } Trace;

/* Objects that are still to be scanned. Between collections this is the remembered set, and may
   also hold single slots. The rest of a long array takes two entries: its end, then its start. */
static struct {
    Word *bottom, *top, *end;
    Block *blocks;
} grey;

enum { SINGLE_SLOT = 1, REST_OF_ARRAY = 2, PREFETCH_DISTANCE = 16, SLOTS_AT_ONCE = 32 };

static struct {
    size_t kept;    /* bytes of small objects that the last trace copied or pinned */
    size_t scanned; /* bytes of pointers that it read in the heap */
    size_t roots;   /* what the stack cost it, in bytes of allocation that would repay that */
} traced;

/* Takes the start of a range for the grey stack, and gives the bytes taken. */
static size_t start_grey(Byte *start, size_t size) {
    size_t words = min(size / WORD / 128, (size_t)1 << 20);
    grey.bottom = grey.top = (Word *)start + min(words, PREFETCH_DISTANCE);
    grey.end = (Word *)start + words;
    return words * WORD;
}

NOINLINE static void rescan_later(Object *object) {
    Block *block = &heap.blocks[number_at(object)];
    if (block->grey) return;
    block->grey = true;
    block->next_grey = grey.blocks;
    grey.blocks = block;
}

INLINE void push_grey(Object *object) {
    if (UNLIKELY(grey.top == grey.end)) rescan_later(object);
    else *grey.top++ = (Word)object;
}

/* Remembering a whole object silences the barrier for it until the next collection, but costs a
   scan of all its pointers. So a big object earns that first, by one store for every so many. */
enum { POINTERS_PER_STORE = 16 };

ENTRY void tiger_remember(void *pointer, void **slot) {
    Object *object = pointer;
    Layout layout = layout_of(object);
    size_t price = (size_t)(layout.end - layout.pointers) / POINTERS_PER_STORE;
    if (price > 0 && grey.top < grey.end) {
        Block *block = &heap.blocks[number_at(object)];
        if (block->stores++ < price) {
            if (in_young_block(*slot)) *grey.top++ = (Word)slot + SINGLE_SLOT;
            return;
        }
        block->stores = 0;
    }
    object->header &= ~TIGER_WATCHED;
    push_grey(object);
}

/* Marks an object where it is, and says whether that was news. */
INLINE bool mark(size_t n, Object *object) {
    size_t cell = cell_of(n, object);
    if (test_bit(heap.marks[n].words, cell)) return false;
    set_bit(heap.marks[n].words, cell);
    push_grey(object);
    return true;
}

NOINLINE static void keep_in_place(Object *object) {
    size_t n = number_at(object);
    if (!mark(n, object)) return;
    object->header |= OLD | TIGER_WATCHED;
    if (!is_large(heap.kinds[n])) traced.kept += size_of(object);
}

INLINE void evacuate(Slot *slot, Object *object) {
    Layout layout = layout_of(object);
    Object *copy = take_cell(layout.size);
    if (UNLIKELY(!copy)) {
        keep_in_place(object);
        return;
    }
    move_object(copy, object, layout.size);
    *slot = copy;
    traced.kept += layout.size;
    if (layout.pointers < layout.end) push_grey(copy);
}

INLINE void visit(Slot *slot, Trace trace) {
    Object *object = *slot;
    size_t n = number_at(object);
    if (n >= heap.count) return;
    if (trace == MINOR) {
        Kind kind = heap.kinds[n];
        if (!is_young(kind)) return;
        if (object->header & FORWARDED) *slot = new_address(object);
        else if (UNLIKELY(object->header & OLD || kind == YOUNG_LARGE)) keep_in_place(object);
        else evacuate(slot, object);
    } else if (!UNLIKELY(heap.blocks[n].evacuating)) {
        if (mark(n, object)) __builtin_prefetch(object);
    } else if (object->header & FORWARDED) {
        *slot = new_address(object);
    } else if (!test_bit(heap.marks[n].words, cell_of(n, object))) {
        evacuate(slot, object);
    }
}

/* Asks for the object in a slot, if the trace will read it before it pushes it. */
INLINE void prefetch_target(const Slot *slot, Trace trace) {
    if (trace == MINOR) __builtin_prefetch(in_young_block(*slot) ? (const void *)*slot : slot);
}

INLINE void drain(Trace trace) {
    size_t scanned = 0;
    while (grey.top > grey.bottom) {
        Word entry = *--grey.top;
        Slot *slot = (Slot *)(entry & -WORD), *end = slot + 1;
        if (!UNLIKELY(entry % WORD)) {
            Object *object = (Object *)entry;
            Layout layout = layout_of(object);
            slot = layout.pointers;
            end = layout.end;
            if (trace == MINOR) object->header |= TIGER_WATCHED;
        } else if (entry & REST_OF_ARRAY) {
            end = (Slot *)*--grey.top;
        } else {
            Word later = grey.top[-PREFETCH_DISTANCE / 2];
            if (later & SINGLE_SLOT) prefetch_target((Slot *)(later - SINGLE_SLOT), trace);
        }
        if (UNLIKELY(end - slot > SLOTS_AT_ONCE) && grey.end - grey.top >= 2) {
            *grey.top++ = (Word)end;
            end = slot + SLOTS_AT_ONCE;
            *grey.top++ = (Word)end + REST_OF_ARRAY;
            for (const Slot *next = slot; next < end; next++) prefetch_target(next, trace);
        }
        if (trace == MINOR) __builtin_prefetch((void *)grey.top[-PREFETCH_DISTANCE]);
        scanned += (size_t)(end - slot) * WORD;
        for (; slot < end; slot++) visit(slot, trace);
    }
    traced.scanned += scanned;
}

NOINLINE static void drain_minor(void) { drain(MINOR); }
NOINLINE static void drain_full(void) { drain(FULL); }

/* The object whose bytes include an address, if the trace cares about it. */
static Object *object_around(Word address, Trace trace) {
    size_t n = number_at((void *)address);
    if (n >= heap.top) return NULL;
    if (heap.kinds[n] == TAIL) n -= heap.blocks[n].span;
    Kind kind = heap.kinds[n];
    if (trace == MINOR ? !is_young(kind) : kind == FREE) return NULL;

    size_t cell = 0;
    if (!is_large(kind)) {
        if (kind == NURSERY && !heap.blocks[n].indexed) index_block(n);
        if (address < (Word)object_at(n, 0)) return NULL;
        cell = (address - (Word)object_at(n, 0)) / WORD;
        if (kind == CELLS) cell /= heap.blocks[n].cell_words;
        cell = after_previous_bit(heap.starts[n].words, cell);
        if (cell-- == 0) return NULL;
    }
    Object *object = object_at(n, cell);
    return address - (Word)object < size_of(object) ? object : NULL;
}

enum { PIN_COST = 4 * WORD };

/* Pins what the callers' frames may point into, and a sequence that they may point just past. The
   same favour to a record would let each live object hold on to the one allocated before it. */
NOINLINE static void pin_frames(Trace trace) {
    const AnyWord *word = __builtin_frame_address(0), *end = stack_base;
    const Word start = (Word)heap.start, size = heap.top * BLOCK;
    traced.roots = (size_t)(end - word) * WORD / 2;
    for (; word < end; word++) {
        if (*word - start > size) continue;
        for (Word back = 0; back <= 1; back++) {
            Object *object = object_around(*word - back, trace);
            if (!object || (back && !is_sequence(object))) continue;
            keep_in_place(object);
            traced.roots += PIN_COST;
        }
    }
}

NOINLINE static void pin_registers_and_frames(Trace trace) {
    __builtin_unwind_init(); /* saves every callee-saved register in this frame */
    pin_frames(trace);
    KEEP_ALIVE(trace); /* a tail call would pop them first */
}

static void trace_heap(Trace trace) {
    void (*drain_grey)(void) = trace == MINOR ? drain_minor : drain_full;
    traced.kept = traced.scanned = 0;
    pin_registers_and_frames(trace);
    for (size_t i = 0; i < program->root_count; i++) visit((Slot *)&program->roots[i], trace);
    drain_grey();
    while (grey.blocks) {
        size_t n = number_of(grey.blocks);
        grey.blocks->grey = false;
        grey.blocks = grey.blocks->next_grey;
        FOR_EACH_MARKED(cell, n) {
            push_grey(object_at(n, cell));
            drain_grey();
        }
    }
}
