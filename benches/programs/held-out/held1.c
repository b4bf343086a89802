/* The C twin of held1.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Edge {
    struct Vertex *target;
    int32_t room;
    struct Edge *twin, *next;
} Edge;

typedef struct Vertex {
    Edge *edges, *untried;
    int32_t level;
} Vertex;

typedef struct {
    int32_t count;
    Vertex **all, **waiting, *source, *sink;
} Network;

static int32_t mod(int32_t a, int32_t b) { return a % b; }

static void printnumber(int32_t n) {
    if (n >= 10) printnumber(n / 10);
    putchar('0' + mod(n, 10));
}

static int32_t readnumber(void) {
    int32_t value = 0;
    for (int c = getchar(); c >= '0' && c <= '9'; c = getchar()) value = 10 * value + c - '0';
    return value;
}

static void show(const char *label, int32_t value) {
    fputs(label, stdout);
    putchar(' ');
    printnumber(value);
    putchar('\n');
}

static int32_t state = 4711;
static int32_t random_below(int32_t bound) {
    state = mod(state * 1103 + 12345, 1048573);
    return mod(state, bound);
}

static int32_t min(int32_t a, int32_t b) { return a < b ? a : b; }

static void connect(Vertex *a, Vertex *b, int32_t forth, int32_t back) {
    Edge *out = malloc(sizeof *out), *in = malloc(sizeof *in);
    *out = (Edge){b, forth, in, a->edges};
    *in = (Edge){a, back, out, b->edges};
    a->edges = out;
    b->edges = in;
}

static void addpipe(Vertex *a, Vertex *b) {
    int32_t width = 1 + random_below(50);
    connect(a, b, width, width);
}

static Network makegrid(int32_t n) {
    int32_t count = n * n + 2;
    Vertex **all = malloc(count * sizeof *all);
    for (int32_t i = 0; i < count; i++) all[i] = calloc(1, sizeof **all);
    for (int32_t y = 0; y < n; y++) {
        connect(all[count - 2], all[y * n], 1000, 0);
        connect(all[y * n + n - 1], all[count - 1], 1000, 0);
        for (int32_t x = 0; x < n; x++) {
            if (x + 1 < n) addpipe(all[y * n + x], all[y * n + x + 1]);
            if (y + 1 < n) addpipe(all[y * n + x], all[y * n + x + n]);
        }
    }
    return (Network){count, all, calloc(count, sizeof *all), all[count - 2], all[count - 1]};
}

static void freegrid(Network *net) {
    for (int32_t i = 0; i < net->count; i++) {
        for (Edge *e = net->all[i]->edges, *next; e != NULL; e = next) {
            next = e->next;
            free(e);
        }
        free(net->all[i]);
    }
    free(net->all);
    free(net->waiting);
}

/* Breadth-first levels; true if the sink has one. */
static int layer(Network *net) {
    int32_t front = 0, back = 1;
    for (int32_t i = 0; i < net->count; i++) {
        net->all[i]->level = -1;
        net->all[i]->untried = net->all[i]->edges;
    }
    net->source->level = 0;
    net->waiting[0] = net->source;
    while (front < back) {
        Vertex *v = net->waiting[front++];
        for (Edge *e = v->edges; e != NULL; e = e->next)
            if (e->room > 0 && e->target->level < 0) {
                e->target->level = v->level + 1;
                net->waiting[back++] = e->target;
            }
    }
    return net->sink->level >= 0;
}

static int32_t augment(Vertex *v, const Vertex *sink, int32_t limit) {
    if (v == sink) return limit;
    int32_t sent = 0;
    while (sent == 0 && v->untried != NULL) {
        Edge *e = v->untried;
        if (e->room > 0 && e->target->level == v->level + 1) sent = augment(e->target, sink, min(limit, e->room));
        if (sent == 0) {
            v->untried = e->next;
        } else {
            e->room -= sent;
            e->twin->room += sent;
        }
    }
    return sent;
}

int main(void) {
    int32_t n = readnumber(), flow = 0, phases = 0;
    for (int32_t round = 1; round <= 8; round++) {
        Network net = makegrid(n);
        while (layer(&net)) {
            phases++;
            for (int32_t sent = 1; sent > 0; flow += sent) sent = augment(net.source, net.sink, 1000);
        }
        freegrid(&net);
    }
    show("flow", flow);
    show("phases", phases);
    return 0;
}
