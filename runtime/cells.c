/* Where survivors are copied to: blocks of equal cells, one class of blocks for each size.

   A cell is in use if it is marked, so there are no free lists to sweep. Sorting by size also packs
   the nodes of a tree together, apart from whatever hangs off them. */

/* Sizes are exact up to here, then rise in four steps to each doubling. */
enum { EXACT_WORDS = 16, SIZE_CLASSES = EXACT_WORDS + 1 + 4 * (TIGER_BLOCK_BITS - 6) };

typedef struct {
    Word free;      /* the cells that one word of marks still offers */
    Word *marks;    /* that word */
    Byte *cells;    /* the cell of its lowest bit */
    size_t size;    /* of a cell */
    size_t left;    /* the block's cells after that word's */
    Block *partial; /* other blocks with free cells */
} SizeClass;

static SizeClass size_classes[SIZE_CLASSES];

INLINE size_t step_bits(size_t words) { return highest_bit(words - 1) - 2; }

INLINE SizeClass *class_of(size_t words) {
    if (words <= EXACT_WORDS) return &size_classes[words];
    size_t bits = step_bits(words);
    return &size_classes[EXACT_WORDS + 4 * (bits - 3) + ((words - 1) >> bits) + 1];
}

static size_t cell_words_for(size_t words) {
    return words <= EXACT_WORDS ? words : round_up(words, (size_t)1 << step_bits(words));
}

static Block *take_cells(size_t words) {
    Block *block = take_block(CELLS, words);
    size_t size = words * WORD, most = size - size / 8;
    /* Only a block of four cells or more can spare one. */
    if (size > BLOCK / 4) most = min(most, BLOCK % size);
    if (block) block->offset = (uint16_t)stagger(number_of(block), size, most);
    return block;
}

/* Moves on to the next word of marks that has a free cell; false if the heap is full. */
NOINLINE static bool refill_class(SizeClass *class, size_t words) {
    do {
        if (class->left > 0) {
            class->marks++;
            class->cells += WORD_BITS * class->size;
        } else {
            Block *block = class->partial ? class->partial : take_cells(cell_words_for(words));
            if (!block) return false;
            class->partial = block->next;
            class->marks = heap.marks[number_of(block)].words;
            class->cells = (Byte *)object_at(number_of(block), 0);
            class->size = block->cell_words * WORD;
            class->left = (BLOCK - block->offset) / class->size;
        }
        size_t cells = min(class->left, WORD_BITS);
        class->left -= cells;
        class->free = ~*class->marks & ~(Word)0 >> (WORD_BITS - cells);
    } while (class->free == 0);
    return true;
}

/* Gives a marked cell for an object of at most a block, or NULL if the heap is full. */
INLINE Object *take_cell(size_t size) {
    SizeClass *class = class_of(size / WORD);
    if (UNLIKELY(class->free == 0) && !refill_class(class, size / WORD)) return NULL;
    Word free = class->free;
    class->free = free & (free - 1);
    *class->marks |= free & -free;
    return (Object *)(class->cells + lowest_bit(free) * class->size);
}

static void offer_cells(Block *block) {
    SizeClass *class = class_of(block->cell_words);
    block->next = class->partial;
    class->partial = block;
}

static void forget_free_cells(void) { __builtin_memset(size_classes, 0, sizeof size_classes); }
