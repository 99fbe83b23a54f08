/* A Connect Four engine that speaks UGI, as a pattern for one in any language.
 *
 *   cc -O2 -o connect4_engine examples/connect4_engine.c
 *   plyhall ladder connect4 --bot search --bot ugi:./connect4_engine --move-time 100ms
 *
 * It looks a fixed number of plies ahead, which takes about a millisecond, so it can ignore the clock.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 7, ROWS = 6, WIN = 1000, DEFAULT_DEPTH = 5 };

static const int ORDER[COLUMNS] = {3, 2, 4, 1, 5, 0, 6};
static int cell[COLUMNS][ROWS], height[COLUMNS], plies; /* a cell is 0, or its owner's seat plus 1 */
static long nodes;

static void drop(int column) { cell[column][height[column]++] = 1 + plies++ % 2; }
static void lift(int column) { cell[column][--height[column]] = 0, plies--; }

/* How many stones like the one at (x, y) follow it in one direction. */
static int run(int x, int y, int dx, int dy) {
    int owner = cell[x][y], count = 0;
    while (x += dx, y += dy, x >= 0 && x < COLUMNS && y >= 0 && y < ROWS && cell[x][y] == owner) count++;
    return count;
}

static int top_stone_wins(int x) {
    int y = height[x] - 1;
    for (int dy = -1; dy <= 1; dy++)
        if (run(x, y, 1, dy) + run(x, y, -1, -dy) >= 3) return 1;
    return run(x, y, 0, -1) >= 3;
}

static int search(int depth, int alpha, int beta, int *best) {
    if (depth <= 0 || plies == COLUMNS * ROWS) return 0;
    for (int i = 0; i < COLUMNS && alpha < beta; i++) {
        int column = ORDER[i], ignored;
        if (height[column] == ROWS) continue;
        nodes++;
        drop(column);
        int score = top_stone_wins(column) ? WIN - plies : -search(depth - 1, -beta, -alpha, &ignored);
        lift(column);
        if (score > alpha) alpha = score, *best = column;
    }
    return alpha;
}

static void set_position(const char *moves) {
    memset(cell, 0, sizeof cell), memset(height, 0, sizeof height), plies = 0;
    for (; moves && *moves; moves++)
        if (*moves >= '1' && *moves <= '7' && height[*moves - '1'] < ROWS) drop(*moves - '1');
}

int main(void) {
    char line[1024];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\r\n")] = 0;
        if (!strcmp(line, "ugi")) puts("id name connect4_engine\nugiok");
        else if (!strcmp(line, "isready")) puts("readyok");
        else if (!strcmp(line, "quit")) break;
        else if (!strncmp(line, "position", 8)) set_position(strstr(line, "moves"));
        else if (!strncmp(line, "go", 2)) {
            const char *asked = strstr(line, "depth ");
            int depth = asked ? atoi(asked + 6) : DEFAULT_DEPTH, best = 0;
            nodes = 0;
            int score = search(depth, -WIN, WIN, &best);
            printf("info depth %d score cp %d nodes %ld\nbestmove %d\n", depth, score, nodes, best + 1);
        }
        fflush(stdout); /* a pipe is buffered, and the clock runs until the line arrives */
    }
    return 0;
}
