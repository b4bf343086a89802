/* The heap as an array of equal blocks, with side tables that describe them.

   Blocks are taken lowest first, so the same few serve as the nursery again and again, and the
   pages of the rest, and of their table entries, are never touched. */

#define BLOCK ((size_t)1 << TIGER_BLOCK_BITS)
#define BLOCK_WORDS (BLOCK / WORD)

typedef enum {
    FREE,
    NURSERY,     /* young objects end to end, perhaps around some old ones */
    YOUNG_LARGE, /* the first block of one large object, which never moves */
    PINNED,      /* once nursery; now holds only the old objects that could not move out */
    CELLS,       /* old objects in cells of one size */
    OLD_LARGE,
    TAIL, /* a later block of a large object */
} Kind;

typedef struct Block {
    struct Block *next;      /* in whichever list holds blocks of its kind */
    struct Block *next_grey; /* in the list of blocks to rescan */
    uint32_t span;           /* a large object's blocks; in a tail, how far back the first is */
    uint32_t stores;         /* remembered one by one since an object here was remembered whole */
    uint32_t reciprocal;     /* 2^16 / cell_words, rounded up; 0 for a large object */
    uint16_t cell_words;     /* 1 where objects lie end to end */
    uint16_t offset;         /* of a large object or the first cell from the block's start */
    uint16_t room;           /* the bytes that the nursery can use */
    bool dirty;              /* may hold something other than zeroes */
    bool grey;               /* is in the list of blocks to rescan */
    bool indexed;            /* `starts` covers its young objects */
    bool evacuating;         /* this collection moves out what it can */
} Block;

/* One bit for each cell of a block. */
typedef struct {
    Word words[BLOCK_WORDS / WORD_BITS];
} Bitmap;

static struct {
    Byte *start;
    size_t count, used, peak;
    size_t top;        /* no block from here on has ever been used */
    size_t first_free; /* no block below is free */
    size_t next_run;   /* where the search for several blocks resumes */
    size_t spare;      /* kept back, so that even a full heap can be compacted */
    Byte *kinds;       /* apart from `blocks`, so that the test for youth stays in the cache */
    Block *blocks;
    Bitmap *marks;  /* the old objects; during a full collection, those reached so far */
    Bitmap *starts; /* the objects that an ambiguous root may name, while roots are scanned */
} heap;

/* At least heap.count for an address outside the heap. */
INLINE size_t number_at(const void *address) { return ((Word)address - (Word)heap.start) / BLOCK; }
INLINE size_t number_of(const Block *block) { return (size_t)(block - heap.blocks); }
INLINE Byte *block_start(size_t n) { return heap.start + n * BLOCK; }
INLINE bool is_large(Kind kind) { return kind == YOUNG_LARGE || kind == OLD_LARGE; }
INLINE bool is_young(Kind kind) { return kind == NURSERY || kind == YOUNG_LARGE; }

INLINE bool in_young_block(const void *address) {
    size_t n = number_at(address);
    return n < heap.count && is_young(heap.kinds[n]);
}

/* The multiplication divides exactly, because an object starts in the first 7/8 of a cell's width. */
INLINE size_t cell_of(size_t n, const Object *object) {
    return (size_t)((const Byte *)object - block_start(n)) / WORD * heap.blocks[n].reciprocal >> 16;
}

/* How far into a block to start objects of this size: some cache lines, up to `most` bytes. If every
   block started alike, the rows of a matrix would crowd into a few sets of the cache. */
static size_t stagger(size_t n, size_t size, size_t most) {
    return BLOCK < 4096 || size < 256 ? 0 : n * 17 % (most / 64 + 1) * 64;
}

INLINE Object *object_at(size_t n, size_t cell) {
    return (Object *)(block_start(n) + heap.blocks[n].offset +
                      cell * heap.blocks[n].cell_words * WORD);
}

INLINE size_t next_marked(size_t n, size_t cell) {
    return next_bit(heap.marks[n].words, cell, BLOCK_WORDS);
}

#define FOR_EACH_MARKED(cell, n) \
    for (size_t cell = next_marked(n, 0); cell < BLOCK_WORDS; cell = next_marked(n, cell + 1))

/* Divides a range of zeroes into tables and blocks. */
static void start_blocks(Byte *start, size_t size) {
    size_t each = BLOCK + 1 + sizeof(Block) + 2 * sizeof(Bitmap);
    size_t count = size > BLOCK + WORD ? (size - BLOCK - WORD) / each : 0;
    heap.kinds = start;
    heap.blocks = (Block *)(start + round_up(count, WORD));
    heap.marks = (Bitmap *)(heap.blocks + count);
    heap.starts = heap.marks + count;
    heap.start = (Byte *)round_up((Word)(heap.starts + count), BLOCK);
    heap.count = count;
    heap.spare = count / 32;
    platform_commit(heap.starts + count);
}

/* The blocks that can be had without touching the spare ones. */
static size_t available_blocks(void) {
    return heap.count - min(heap.count, heap.used + heap.spare);
}

/* Small programs finish before they would gain from large pages. */
enum { SMALL_HEAP_BLOCKS = 64 };

static Block *claim_blocks(size_t first, size_t span, Kind kind, size_t cell_words) {
    if (heap.top <= SMALL_HEAP_BLOCKS && first + span > SMALL_HEAP_BLOCKS)
        platform_expect_growth(block_start(heap.top), (heap.count - heap.top) * BLOCK);
    heap.top = max(heap.top, first + span);
    platform_commit(block_start(heap.top));
    heap.used += span;
    heap.peak = max(heap.peak, heap.used);
    heap.kinds[first] = (Byte)kind;
    for (size_t i = 1; i < span; i++) {
        heap.kinds[first + i] = TAIL;
        heap.blocks[first + i].span = (uint32_t)i;
    }
    Block *block = &heap.blocks[first];
    *block =
        (Block){.span = (uint32_t)span, .cell_words = (uint16_t)cell_words, .dirty = block->dirty};
    if (cell_words > 0) block->reciprocal = 0xffff / (uint32_t)cell_words + 1;
    return block;
}

/* Gives a block for small objects, or NULL. */
static Block *take_block(Kind kind, size_t cell_words) {
    if (available_blocks() == 0) return NULL;
    size_t n = heap.first_free;
    while (heap.kinds[n] != FREE) n++;
    heap.first_free = n + 1;
    Block *block = claim_blocks(n, 1, kind, cell_words);
    block->dirty = true;
    return block;
}

/* Gives the first of `span` adjacent blocks for a large object, or NULL. */
static Block *take_run(size_t span) {
    if (available_blocks() < span) return NULL;
    size_t first = max(heap.next_run, heap.first_free);
    for (size_t n = first; n < first + span; n++) {
        if (first + span > heap.count) return NULL;
        if (heap.kinds[n] != FREE) first = n + 1;
    }
    heap.next_run = first + span;
    return claim_blocks(first, span, YOUNG_LARGE, 0);
}

/* The block must have no marks. */
static void free_block(size_t n) {
    size_t span = heap.blocks[n].span;
    for (size_t i = 0; i < span; i++) heap.kinds[n + i] = FREE;
    heap.used -= span;
    heap.first_free = min(heap.first_free, n);
}

/* Returns free blocks to the system, but for the lowest `keep`, which will soon be needed. */
static void release_free_blocks(size_t keep) {
    size_t n = heap.first_free;
    for (; n < heap.top && keep > 0; n++) keep -= heap.kinds[n] == FREE;
    for (; n < heap.top; n++) {
        size_t first = n;
        while (n < heap.top && heap.kinds[n] == FREE && heap.blocks[n].dirty) n++;
        if (n > first && platform_release(block_start(first), (n - first) * BLOCK))
            while (first < n) heap.blocks[first++].dirty = false;
    }
}
