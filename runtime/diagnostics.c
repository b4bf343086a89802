/* TIGER_GC_STRESS and TIGER_GC_STATS: extra collections, poison, the heap's verifier, and counts.
 */
#if TIGER_DIAGNOSTICS

/* As a header it is forwarded, as a length negative, and as a pointer unaligned and unmapped. */
enum { POISON = 0xdb };

static struct {
    size_t period; /* allocations from one forced collection to the next, or 0 */
    size_t countdown;
    uint64_t effort; /* words read by all forced collections */
} stress;

static struct {
    bool wanted;
    size_t collections[2], microseconds[2], started;
} statistics;

static size_t numeric_setting(const char *name) {
    const char *text = platform_setting(name);
    return text ? min(parse_size(text), 100000000) : 0;
}

static void start_diagnostics(void) {
    stress.period = stress.countdown = numeric_setting("TIGER_GC_STRESS");
    statistics.wanted = numeric_setting("TIGER_GC_STATS") > 0;
}

INLINE bool under_stress(void) { return stress.period > 0; }

/* Counts an allocation, and says whether to force a collection before it. */
static bool stress_is_due(void) {
    if (!under_stress() || --stress.countdown > 0) return false;
    /* The period stretches with the effort spent, which so grows only as the square root of the
     * run. */
    uint64_t words = (pace.live + pace.growth + 2 * traced.roots + BLOCK) / WORD;
    stress.effort += words;
    uint64_t stretch = words * (stress.effort >> 10) >> 22;
    stress.countdown = stress.period + (size_t)(stretch < 1u << 30 ? stretch : 1u << 30);
    return true;
}

static bool stress_wants_full(void) {
    return under_stress() && statistics.collections[MINOR] % 4 == 0;
}

static void poison_dead(size_t n) {
    if (!under_stress()) return;
    const Block *block = &heap.blocks[n];
    Byte *dead = block_start(n);
    FOR_EACH_MARKED(cell, n) {
        Object *object = object_at(n, cell);
        __builtin_memset(dead, POISON, (size_t)((Byte *)object - dead));
        dead = (Byte *)object + size_of(object);
    }
    __builtin_memset(dead, POISON, (size_t)(block_start(n + block->span) - dead));
}

static void require(bool holds, const char *complaint) {
    if (!holds) fail(complaint);
}

static void verify_pointer(const Object *object) {
    size_t n = number_at(object);
    if (n >= heap.count) {
        require((Word)object % WORD == 0 && (!object || object->header == TIGER_BYTES),
                "corrupt heap: a pointer leaves the heap");
        return;
    }
    require(starts_objects(n) && test_bit(heap.marks[n].words, cell_of(n, object)) &&
                object == object_at(n, cell_of(n, object)),
            "corrupt heap: a pointer names no live object");
}

/* After a collection every object is marked, old and watched, and points only at others such. */
static void verify_heap(void) {
    for (size_t i = 0; i < program->root_count; i++) verify_pointer(program->roots[i]);
    for (size_t n = 0; n < heap.top; n++) {
        if (!starts_objects(n)) continue;
        FOR_EACH_MARKED(cell, n) {
            const Object *object = object_at(n, cell);
            require((object->header & 15) == (OLD | TIGER_WATCHED),
                    "corrupt heap: a header is wrong");
            Layout layout = layout_of(object);
            require((Byte *)layout.end <= block_start(n + heap.blocks[n].span),
                    "corrupt heap: an object overruns its block");
            for (Slot *slot = layout.pointers; slot < layout.end; slot++) verify_pointer(*slot);
        }
    }
}

static void before_collection(void) {
    if (statistics.wanted) statistics.started = platform_microseconds();
}

static void after_collection(Trace trace) {
    statistics.collections[trace]++;
    if (statistics.wanted)
        statistics.microseconds[trace] += platform_microseconds() - statistics.started;
    if (under_stress()) verify_heap();
}

static void report_statistics(void) {
    if (!statistics.wanted) return;
    const size_t *counts = statistics.collections, *times = statistics.microseconds;
    size_t values[] = {counts[MINOR], times[MINOR], counts[FULL], times[FULL],
                       heap.peak * BLOCK / 1024};
    say("gc: % minor collections in % us, % full in % us, peak heap % KB\n", (ptrdiff_t *)values);
}

#else

static void start_diagnostics(void) {}
static bool under_stress(void) { return false; }
static bool stress_is_due(void) { return false; }
static bool stress_wants_full(void) { return false; }
static void poison_dead(size_t n) { (void)n; }
static void before_collection(void) {}
static void after_collection(Trace trace) { (void)trace; }
static void report_statistics(void) {}

#endif
