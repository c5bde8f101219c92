/* Each dense MFMA beside a plain product. Where an element lives is computed from its row and
 * column, by the formulas of AMD's instruction set guide; the device goes the other way. */
#include "support/unit.h"

#include "base/text.h"
#include "support/rig.h"
#include "support/values.h"

#include <stdlib.h>

typedef enum { I8, F16, BF16, F32, I32, F64 } Kind;

static const unsigned sizes[] = {1, 2, 2, 4, 4, 8};

typedef struct {
    const char *name;
    unsigned side, depth, blocks;
    Kind kind;
} Shape;

typedef struct {
    const char *text;
    unsigned shared_blocks, shared_block; /* CBSZ as a count, and ABID */
    unsigned b_rotation;                  /* in lanes */
} Options;

enum { A = 0, B = 8, C = 32, D = 64 };

/* Whole numbers from -4 to 4, so that every order of the sum gives the same result. */
static int value_of(unsigned matrix, unsigned lane, unsigned item)
{
    return (int)((matrix * 7919 + lane * 64 + item + 1) * 2654435761U >> 16) % 9 - 4;
}

static uint64_t bits_of(int value, Kind kind)
{
    static const uint16_t halves[] = {0, 0x3c00, 0x4000, 0x4200, 0x4400};
    const union {
        float value;
        uint32_t bits;
    } single = {(float)value};
    const union {
        double value;
        uint64_t bits;
    } wide = {value};
    if (kind == F16)
        return value < 0 ? 0x8000 | halves[-value] : halves[value];
    if (kind == BF16 || kind == F32)
        return single.bits >> (kind == BF16 ? 16 : 0);
    return kind == F64 ? wide.bits : (uint64_t)value;
}

static uint8_t *byte_of(Wave *wave, unsigned matrix, unsigned lane, unsigned offset)
{
    return (uint8_t *)&wave->vector[matrix + offset / 4].lane[lane] + offset % 4;
}

static void fill(Wave *wave, unsigned matrix, unsigned items, Kind kind)
{
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
        for (unsigned offset = 0; offset < items * sizes[kind]; offset++) {
            const uint64_t bits = bits_of(value_of(matrix, lane, offset / sizes[kind]), kind);
            *byte_of(wave, matrix, lane, offset) = (uint8_t)(bits >> 8 * (offset % sizes[kind]));
        }
    }
}

static Kind sum_kind(const Shape *shape)
{
    return shape->kind == I8 ? I32 : shape->kind == F64 ? F64 : F32;
}

static void check_element(Wave *wave, const Shape *shape, Options options, unsigned block,
                          unsigned i, unsigned j)
{
    const unsigned side = shape->side;
    const unsigned height = shape->kind == F64 ? 1 : 4;
    const unsigned blocks_across = (WAVE_SIZE_LIMIT * height + side * side - 1) / (side * side);
    const unsigned rows_across = WAVE_SIZE_LIMIT / blocks_across / side;
    const unsigned groups = side / (height * rows_across);
    const unsigned item =
        i % height + height * (i / (height * rows_across) + groups * (block / blocks_across));
    unsigned lane = j + side * (i / height % rows_across + rows_across * (block % blocks_across));
    if (shape->kind == F64 && side == 4)
        lane = 16 * i + 4 * block + j;

    int sum = value_of(C, lane, item);
    const unsigned run = shape->depth * side * shape->blocks / WAVE_SIZE_LIMIT;
    const unsigned a_block = block - block % options.shared_blocks + options.shared_block;
    for (unsigned k = 0; k < shape->depth; k++) {
        const unsigned a_lane = i + side * (a_block + shape->blocks * (k / run));
        const unsigned b_lane = j + side * (block + shape->blocks * (k / run)) + options.b_rotation;
        sum += value_of(A, a_lane, k % run) * value_of(B, b_lane % WAVE_SIZE_LIMIT, k % run);
    }
    const Kind kind = sum_kind(shape);
    for (unsigned byte = 0; byte < sizes[kind]; byte++) {
        if (*byte_of(wave, D, lane, item * sizes[kind] + byte) !=
            (uint8_t)(bits_of(sum, kind) >> 8 * byte))
            fail_msg("%s: block %u, row %u, column %u is not %d", shape->name, block, i, j, sum);
    }
}

/* As in v_mfma_f32_16x16x4_4b_f16. gfx90a leaves the blocks out of the name: there are as many as
 * give each lane an element of A. */
static Shape shape_of(const char *name)
{
    static const char *const kinds[] = {
        [I8] = "*i8",   [F16] = "*[0-9_]f16", [BF16] = "*bf16?(_1k)",
        [F32] = "*f32", [I32] = "",           [F64] = "*f64"};
    Shape shape = {name};
    char *rest = NULL;
    shape.side = (unsigned)strtoul(name + strlen("v_mfma_f32_"), &rest, 10);
    shape.depth = (unsigned)strtoul(strchr(rest + 1, 'x') + 1, &rest, 10);
    shape.blocks = (unsigned)strtoul(rest + 1, NULL, 10);
    while (!matches(name, kinds[shape.kind]))
        shape.kind++;
    if (!matches(name, "*_+([0-9])b_*")) {
        const unsigned run = matches(name, "*[0-9]bf16") ? 2 : matches(name, "*f@(32|64)") ? 1 : 4;
        const unsigned elements = shape.side * shape.depth;
        shape.blocks = elements < WAVE_SIZE_LIMIT * run ? WAVE_SIZE_LIMIT * run / elements : 1;
    }
    return shape;
}

static void check_shapes(const char *target, const char *pattern, Options options)
{
    AUTO(Arena) arena = {0};
    Rig *rig = rig_start(target, NULL);
    const Strings names = rig_mnemonics(&arena, rig, pattern);
    Text assembly = text_new(&arena);
    for (size_t i = 0; i < names.count; i++) {
        const Shape shape = shape_of(names.items[i]);
        const unsigned lanes = shape.side * shape.blocks;
        const unsigned last = lanes * shape.depth * sizes[shape.kind] / 256 - 1;
        const unsigned last_sum = lanes * shape.side * sizes[sum_kind(&shape)] / 256 - 1;
        text_printf(&assembly, "%s v[%d:%u], v[%d:%u], v[%d:%u], v[%d:%u] %s\ns_endpgm\n",
                    shape.name, D, D + last_sum, A, A + last, B, B + last, C, C + last_sum,
                    options.text);
    }
    rig_load(rig, assembly.data);

    for (size_t i = 0; i < names.count; i++) {
        const Shape shape = shape_of(names.items[i]);
        const unsigned lanes = shape.side * shape.blocks;
        fill(&rig->wave, A, lanes * shape.depth / WAVE_SIZE_LIMIT, shape.kind);
        fill(&rig->wave, B, lanes * shape.depth / WAVE_SIZE_LIMIT, shape.kind);
        fill(&rig->wave, C, lanes * shape.side / WAVE_SIZE_LIMIT, sum_kind(&shape));
        assert_true(rig_run(rig));
        for (unsigned n = 0; n < lanes * shape.side; n++)
            check_element(&rig->wave, &shape, options, n / shape.side / shape.side,
                          n / shape.side % shape.side, n % shape.side);
        rig_confirm(rig);
    }
}

#define WITH_BLOCKS "v_mfma_?32_*_+([0-9])b_*"

static void every_shape_gives_the_plain_product(void **state)
{
    for (size_t target = 0; rig_target(target); target++)
        check_shapes(rig_target(target), "v_mfma_*", (Options){"", 1});
}

static void blocks_can_share_one_blocks_a(void **state)
{
    check_shapes("gfx942", WITH_BLOCKS, (Options){"cbsz:1 abid:1", 2, 1});
}

static void the_lanes_of_b_can_be_rotated(void **state)
{
    check_shapes("gfx942", WITH_BLOCKS, (Options){"blgp:3", 1, 0, 16});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_gives_the_plain_product),
        cmocka_unit_test(blocks_can_share_one_blocks_a),
        cmocka_unit_test(the_lanes_of_b_can_be_rotated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
