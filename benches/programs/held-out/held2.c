/* The C twin of held2.tig. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    int32_t width, height, *pixels;
} Image;

typedef struct {
    int32_t last;
} Generator;

static int32_t rem(int32_t x, int32_t y) { return x % y; }

static int32_t draw(Generator *g, int32_t limit) {
    int32_t high = g->last / 44488;
    int32_t next = 48271 * (g->last - high * 44488) - 3399 * high;
    g->last = next > 0 ? next : next + 2147483647;
    return rem(g->last, limit);
}

static int32_t getInt(void) {
    int32_t total = 0;
    for (;;) {
        int32_t digit = getchar() - '0';
        if (digit < 0 || digit > 9) return total;
        total = total * 10 + digit;
    }
}

static void putInt(int32_t x) {
    int32_t unit = 1;
    while (x / unit >= 10) unit *= 10;
    for (; unit > 0; unit /= 10) putchar("0123456789"[rem(x / unit, 10)]);
}

static void putLine(const char *name, int32_t x) {
    fputs(name, stdout);
    fputs(": ", stdout);
    putInt(x);
    putchar('\n');
}

static int32_t *newints(int32_t count, int32_t fill) {
    int32_t *a = malloc(count * sizeof *a);
    for (int32_t i = 0; i < count; i++) a[i] = fill;
    return a;
}

static Image newImage(int32_t width, int32_t height) { return (Image){width, height, newints(width * height, 0)}; }

static int32_t get(const Image *m, int32_t x, int32_t y) { return m->pixels[y * m->width + x]; }
static void set(Image *m, int32_t x, int32_t y, int32_t grey) { m->pixels[y * m->width + x] = grey; }
static int32_t magnitude(int32_t x) { return x < 0 ? -x : x; }
static int32_t clamp(int32_t x) { return x > 255 ? 255 : x; }

static void convolve(const Image *from, Image *into, const int32_t *kernel, int32_t weight) {
    for (int32_t y = 1; y < from->height - 1; y++)
        for (int32_t x = 1; x < from->width - 1; x++) {
            int32_t sum = 0;
            for (int32_t dy = 0; dy < 3; dy++)
                for (int32_t dx = 0; dx < 3; dx++) sum += kernel[dy * 3 + dx] * get(from, x + dx - 1, y + dy - 1);
            set(into, x, y, sum / weight);
        }
}

static void findEdges(const Image *from, Image *into) {
    for (int32_t y = 1; y < from->height - 1; y++)
        for (int32_t x = 1; x < from->width - 1; x++)
            set(into, x, y,
                clamp(magnitude(get(from, x + 1, y) - get(from, x - 1, y)) +
                      magnitude(get(from, x, y + 1) - get(from, x, y - 1))));
}

static void blend(const int32_t *a, const int32_t *b, int32_t *into, int32_t count) {
    for (int32_t i = 0; i < count; i++) into[i] = (3 * a[i] + b[i]) / 4;
}

static void equalise(int32_t *pixels, int32_t count) {
    int32_t levels[256] = {0}, darker = 0;
    for (int32_t i = 0; i < count; i++) levels[pixels[i]]++;
    for (int32_t grey = 0; grey < 256; grey++) {
        darker += levels[grey];
        levels[grey] = darker * 255 / count;
    }
    for (int32_t i = 0; i < count; i++) pixels[i] = levels[pixels[i]];
}

int main(void) {
    int32_t n = getInt(), kernel[9], check = 0;
    Generator dice = {31415};
    Image picture = newImage(n, n), soft = newImage(n, n), edges = newImage(n, n);
    for (int32_t i = 0; i < n * n; i++) picture.pixels[i] = draw(&dice, 256);
    for (int32_t pass = 1; pass <= 20; pass++) {
        int32_t weight = 0;
        for (int32_t i = 0; i < 9; i++) {
            kernel[i] = 1 + draw(&dice, 4);
            weight += kernel[i];
        }
        convolve(&picture, &soft, kernel, weight);
        findEdges(&soft, &edges);
        blend(soft.pixels, edges.pixels, picture.pixels, n * n);
        equalise(picture.pixels, n * n);
    }
    for (int32_t i = 0; i < n * n; i++) check = rem(check * 33 + picture.pixels[i], 999983);
    putLine("check", check);
    return 0;
}
