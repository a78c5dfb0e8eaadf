/* The arena, on seeded random allocations and releases that are large enough for mapped and spare chunks. */
#include "vkd3d-common/arena.h"
#include "check.h"

#define ROUNDS 40
#define STEPS 24
#define MEGABYTE ((size_t)1 << 20)

struct piece
{
    /* From just before it was allocated. */
    struct arena_mark mark;
    unsigned char *bytes;
    size_t size;
};

static uint32_t seed = 1;

static uint32_t random_below(uint32_t limit)
{
    seed = seed * 1664525u + 1013904223u;
    return (seed >> 8) % limit;
}

static void ran_out(struct arena *arena)
{
    (void)arena;
    REQUIRE(!"out of memory");
}

static bool overlap(const struct piece *a, const struct piece *b)
{
    return (uintptr_t)a->bytes < (uintptr_t)b->bytes + b->size && (uintptr_t)b->bytes < (uintptr_t)a->bytes + a->size;
}

static void add_piece(struct arena *arena, struct piece *pieces, uint32_t index)
{
    struct piece *piece = &pieces[index];

    piece->mark = arena_mark(arena);
    piece->size = 1 + random_below(random_below(2) ? 100 : 12 * MEGABYTE);
    piece->bytes = arena_alloc(arena, piece->size, 1);
    piece->bytes[0] = piece->bytes[piece->size - 1] = (unsigned char)(index + 1);
    CHECK_EQ((uintptr_t)piece->bytes % ARENA_ALIGNMENT, 0);
    for (uint32_t i = 0; i < index; ++i)
        CHECK(!overlap(piece, &pieces[i]));
}

static void test_round(void)
{
    struct arena parent, arena;
    struct piece pieces[STEPS];
    uint32_t count = 0;

    arena_init(&parent, 64 * MEGABYTE, ran_out);
    arena_init(&arena, 64 * MEGABYTE, ran_out);
    arena_start_within(&arena, &parent, MEGABYTE);
    for (uint32_t step = 0; step < STEPS; ++step)
    {
        if (!count || random_below(3))
        {
            add_piece(&arena, pieces, count++);
            continue;
        }
        count = random_below(count);
        arena_release(&arena, pieces[count].mark);
        if (!random_below(4))
            arena_drop_spare(&arena);
    }
    for (uint32_t i = 0; i < count; ++i)
        CHECK(pieces[i].bytes[0] == i + 1 && pieces[i].bytes[pieces[i].size - 1] == i + 1);
    arena_free(&arena);
    CHECK(!arena_size(&arena) && !arena.spare);
    arena_free(&parent);
}

int main(void)
{
    for (uint32_t i = 0; i < ROUNDS; ++i)
        test_round();
    return check_finish();
}
