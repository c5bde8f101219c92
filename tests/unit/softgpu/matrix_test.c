/* Each matrix instruction beside a plain product. Where an element lives is computed from its row
 * and column, as AMD's instruction set guides do; the device goes the other way. */
#include "support/unit.h"

#include "base/text.h"
#include "softgpu/isa/matrix_layout.h"
#include "support/narrow.h"
#include "support/rig.h"
#include "support/values.h"

#include <math.h>
#include <stdlib.h>

/* Where the operands start. */
enum { A = 0, B = 8, INDICES = 16, SCALES = 17, C = 32, D = 64 };

typedef struct {
    const char *text;
    const char *formats[2];               /* of f8f6f4's A and B, if not fp8 */
    unsigned shared_blocks, shared_block; /* CBSZ as a count, and ABID */
    unsigned b_rotation;                  /* in lanes */
    unsigned index_set;
    unsigned scale_bytes[2];
    bool is_unsigned[2];
    bool negates_even_a, negates_odd_b, negates_absolute_c;
    bool high_half;
} Options;

typedef struct {
    const char *name;
    Options options;
    char family; /* C for CDNA, and RDNA's number */
    unsigned lanes;
    unsigned side, depth, blocks;
    const Narrow *factors[2];
    const Narrow *sum;
    bool sparse;
} Case;

typedef struct {
    unsigned lane;
    unsigned item;
} Place;

/* As in v_mfma_f32_16x16x4_4b_f16. gfx90a leaves the blocks out of the name: there are as many as
 * give each lane an element of A. */
static Case case_of(const Rig *rig, const char *name, Options options)
{
    Case test = {name,
                 options,
                 matches(rig->target, "gfx9*") ? 'C' : (char)(rig->target[4] + 2),
                 rig->wave.size,
                 .blocks = 1,
                 .sparse = matches(name, "v_s*")};
    const char *sizes = strchr(name, 'x');
    while (sizes[-1] != '_')
        sizes--;
    const char *sum = sizes - 1;
    while (sum[-1] != '_')
        sum--;
    test.sum = narrow_named(sum, rig->target);
    char *rest = NULL;
    test.side = (unsigned)strtoul(sizes, &rest, 10);
    test.depth = (unsigned)strtoul(strchr(rest + 1, 'x') + 1, &rest, 10);
    if (matches(rest, "_+([0-9])b_*")) {
        test.blocks = (unsigned)strtoul(rest + 1, &rest, 10);
        rest++;
    } else if (*rest != '_') {
        const unsigned run = matches(rest, "bf16") ? 2 : matches(rest, "f@(32|64)") ? 1 : 4;
        const unsigned elements = test.side * test.depth;
        test.blocks = elements < test.lanes * run ? test.lanes * run / elements : 1;
    }
    rest += *rest == '_';
    for (unsigned i = 0; i < 2; i++) {
        const char *word = i == 1 && matches(rest, "??8_*") ? rest + 4 : rest;
        if (string_equal(rest, "f8f6f4"))
            word = options.formats[i] ? options.formats[i] : "fp8";
        test.factors[i] = narrow_named(word, rig->target);
    }
    return test;
}

/* How many k A or B holds. */
static unsigned held(const Case *test, unsigned factor)
{
    return test->sparse && factor == 0 ? test->depth / 2 : test->depth;
}

static Place rdna4_place(const Case *test, unsigned factor, unsigned i, unsigned k)
{
    const unsigned bits = test->factors[factor]->bits;
    const unsigned run = bits == 16 ? held(test, factor) / 4 : held(test, factor) / 2;
    if (test->lanes == 64 && bits == 16)
        return (Place){i + 16 * (k / run), k % run};
    if (test->lanes == 64 && run * bits > 32)
        return (Place){i + 16 * (k / run) + 32 * (k / (run / 2) % 2), k % (run / 2)};
    return (Place){i + 16 * (k / run % 2), k % run + run * (k / run / 2)};
}

/* Of A's row or B's column `i`. RDNA 3 has it again every 16 lanes. */
static Place factor_place(const Case *test, unsigned factor, unsigned block, unsigned i, unsigned k)
{
    if (test->family != 'C')
        return test->family == '3' ? (Place){i, k} : rdna4_place(test, factor, i, k);
    const unsigned groups = test->lanes / test->side / test->blocks;
    const unsigned items = held(test, factor) / groups;
    const unsigned run = items * test->factors[factor]->bits == 256 ? items / 2 : items;
    const unsigned lane = i + test->side * (block + test->blocks * (k / run % groups));
    return (Place){(lane + (factor == 1 ? test->options.b_rotation : 0)) % test->lanes,
                   k % run + run * (k / run / groups)};
}

static Place sum_place(const Case *test, unsigned block, unsigned i, unsigned j)
{
    const unsigned side = test->side;
    if (test->family == '3') {
        const unsigned word = i / (test->lanes / 16);
        return (Place){(16 * i + j) % test->lanes,
                       test->sum->bits == 16 ? 2 * word + test->options.high_half : word};
    }
    if (test->family == '4')
        return test->lanes == 32 ? (Place){16 * (i / 8) + j, i % 8}
                                 : (Place){32 * (i / 4 % 2) + 16 * (i / 8) + j, i % 4};
    if (test->sum->bits == 64 && side == 4)
        return (Place){16 * i + 4 * block + j};
    const unsigned height = test->sum->bits == 64 ? 1 : 4;
    const unsigned blocks_across = (test->lanes * height + side * side - 1) / (side * side);
    const unsigned rows_across = test->lanes / blocks_across / side;
    const unsigned groups = side / (height * rows_across);
    return (Place){j + side * (i / height % rows_across + rows_across * (block % blocks_across)),
                   i % height +
                       height * (i / (height * rows_across) + groups * (block / blocks_across))};
}

static unsigned hash(unsigned matrix, unsigned block, unsigned i, unsigned k)
{
    uint64_t seed = ((matrix * 16 + block) * 32 + i) * 128 + k;
    return (unsigned)(draw_bits(&seed) >> 40);
}

/* Small whole numbers, so that every order of the sum gives the same result. An unsigned one has
 * its highest bit set. */
static int value_of(const Case *test, unsigned matrix, unsigned block, unsigned i, unsigned k)
{
    const int value = (int)(hash(matrix, block, i, k) % 9) - 4;
    const bool wraps = matrix < 2 && test->options.is_unsigned[matrix] && value < 0;
    return wraps ? value + (1 << test->factors[matrix]->bits) : value;
}

/* Which of its four k a sparse A's element is. */
static unsigned index_of(unsigned i, unsigned k)
{
    static const unsigned pairs[][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
    return pairs[hash(3, 0, i, k / 2) % COUNT_OF(pairs)][k % 2];
}

static int exponent_of(const Case *test, unsigned factor, unsigned i, unsigned k)
{
    /* Neither factor alone could be scaled as an f32. */
    const int exponent = (int)(hash(4 + factor, 0, i, k / 32) % 3) + (factor ? -127 : 125);
    return matches(test->name, "*_scale_*") ? exponent : 0;
}

/* Returns how many registers it takes. Without a wave it only counts them. */
static unsigned fill_factor(Wave *wave, const Case *test, unsigned factor)
{
    const Narrow *format = test->factors[factor];
    const unsigned items = factor_place(test, factor, 0, 0, held(test, factor) - 1).item + 1;
    for (unsigned n = 0; wave && n < test->blocks * test->side * held(test, factor); n++) {
        const unsigned i = n % test->side;
        const unsigned block = n / test->side % test->blocks;
        const unsigned k = n / test->side / test->blocks;
        const Place place = factor_place(test, factor, block, i, k);
        const uint64_t code = narrow_code(format, value_of(test, factor, block, i, k));
        const unsigned end = test->family == '3' ? test->lanes : place.lane + 1;
        for (unsigned lane = place.lane; lane < end; lane += 16)
            item_put(&wave->vector[factor ? B : A], lane, place.item, format->bits, code);
        if (test->sparse && factor == 0)
            item_put(&wave->vector[INDICES], place.lane,
                     test->options.index_set * items + place.item, 2, index_of(i, k));
        if (k % 32 == 0)
            item_put(&wave->vector[SCALES + factor], k / 32 * test->side + i,
                     test->options.scale_bytes[factor], 8,
                     (uint8_t)(127 + exponent_of(test, factor, i, k)));
    }
    return items * format->bits / 32;
}

static double expected_sum(const Case *test, unsigned block, unsigned i, unsigned j)
{
    const Options *options = &test->options;
    const unsigned shared = options->shared_blocks ? options->shared_blocks : 1;
    const unsigned a_block = block - block % shared + options->shared_block;
    double sum = value_of(test, 2, block, i, j);
    sum = options->negates_absolute_c ? -fabs(sum) : sum;
    for (unsigned run = 0; run < held(test, 0); run += 32) {
        int part = 0;
        for (unsigned k = run; k < held(test, 0) && k < run + 32; k++) {
            const unsigned b_k = test->sparse ? k / 2 * 4 + index_of(i, k) : k;
            const int term = value_of(test, 0, a_block, i, k) * value_of(test, 1, block, j, b_k);
            const bool negated =
                (options->negates_even_a && k % 2 == 0) != (options->negates_odd_b && b_k % 2);
            part += negated ? -term : term;
        }
        sum += ldexp(part, exponent_of(test, 0, i, run) + exponent_of(test, 1, j, run));
    }
    return sum;
}

static uint64_t lanes_of(const Case *test, unsigned factor, unsigned block, unsigned i)
{
    uint64_t lanes = 0;
    for (unsigned k = 0; k < held(test, factor); k++)
        lanes |= UINT64_C(1) << factor_place(test, factor, block, i, k).lane;
    return lanes;
}

/* What the sanitizer is told of one element. */
static void check_inputs(const Op *op, const Case *test, unsigned block, unsigned i, unsigned j)
{
    const Place place = sum_place(test, block, i, j);
    const unsigned copy = test->family == '3' ? place.lane / 16 * 16 : 0;
    const bool shares_word = test->family == '4' && test->sum->bits == 16;
    const uint64_t a_lanes =
        lanes_of(test, 0, block, i) | lanes_of(test, 0, block, i ^ shares_word);
    const MatrixInputs inputs = matrix_inputs(op, place.item * test->sum->bits / 32, place.lane);
    assert_true(test->options.shared_blocks || inputs.a_lanes == a_lanes << copy);
    assert_true(inputs.b_lanes == lanes_of(test, 1, block, j) << copy);
}

static void check_case(Rig *rig, const Case *test)
{
    const unsigned side = test->side;
    const unsigned bits = test->sum->bits;
    Wave *wave = &rig->wave;
    memset(wave->vector, 0x55, (D + 32) * sizeof(Row));
    fill_factor(wave, test, 0);
    fill_factor(wave, test, 1);
    for (unsigned n = 0; n < test->blocks * side * side; n++) {
        const Place place = sum_place(test, n / side / side, n / side % side, n % side);
        item_put(
            &wave->vector[test->sparse ? D : C], place.lane, place.item, bits,
            narrow_code(test->sum, value_of(test, 2, n / side / side, n / side % side, n % side)));
    }
    const Op *op = code_at(&rig->code, rig->pc, rig->allotment);
    assert_true(rig_run(rig));
    for (unsigned n = 0; n < test->blocks * side * side; n++) {
        const unsigned block = n / side / side, i = n / side % side, j = n % side;
        const Place place = sum_place(test, block, i, j);
        const double sum = expected_sum(test, block, i, j);
        const uint64_t found = item_get(&wave->vector[D], place.lane, place.item, bits);
        if (found != narrow_code(test->sum, sum))
            fail_msg("%s %s in %s's wave of %u: block %u, row %u, column %u is not %g", test->name,
                     test->options.text, rig->target, test->lanes, block, i, j, sum);
        if (test->family == '3' && bits == 16)
            assert_int_equal(item_get(&wave->vector[D], place.lane, place.item ^ 1, 16), 0x5555);
        if (n % 37 == 0)
            check_inputs(op, test, block, i, j);
    }
    rig_confirm(rig);
}

static void print_instruction(Text *assembly, const Case *test)
{
    const unsigned last = test->side - 1;
    const unsigned sum_bits =
        (sum_place(test, test->blocks - 1, last, last).item + 1) * test->sum->bits;
    const unsigned last_sum = (sum_bits - 1) / 32;
    text_printf(assembly, "%s v[%d:%u], v[%d:%u], v[%d:%u], v[%d:%u]", test->name, D, D + last_sum,
                A, A + fill_factor(NULL, test, 0) - 1, B, B + fill_factor(NULL, test, 1) - 1,
                test->sparse ? INDICES : C, test->sparse ? INDICES : C + last_sum);
    if (matches(test->name, "*_scale_*"))
        text_printf(assembly, ", v%d, v%d", SCALES, SCALES + 1);
    text_printf(assembly, " %s\ns_endpgm\n", test->options.text);
}

/* Every instruction that matches, with each of the options. */
static void check_all(Rig *rig, const char *pattern, const Options *options, size_t count)
{
    AUTO(Arena) arena = {0};
    const Strings names = rig_mnemonics(&arena, rig, pattern);
    LIST(Case) cases = {0};
    Text assembly = text_new(&arena);
    for (size_t i = 0; i < names.count * count; i++) {
        LIST_ADD(&arena, &cases, case_of(rig, names.items[i / count], options[i % count]));
        print_instruction(&assembly, &cases.items[i]);
    }
    rig_load(rig, assembly.data);
    for (size_t i = 0; i < cases.count; i++)
        check_case(rig, &cases.items[i]);
}

#define CHECK(rig, pattern, ...)                                                                   \
    check_all(rig, pattern, (const Options[]){__VA_ARGS__},                                        \
              COUNT_OF(((const Options[]){__VA_ARGS__})))

static void every_mfma_gives_the_plain_product(void **state)
{
    for (size_t target = 0; rig_target(target); target++)
        CHECK(rig_start(rig_target(target), NULL), "v_?(s)mfma*", {""});
}

static void blocks_can_share_one_blocks_a_and_the_lanes_of_b_can_be_rotated(void **state)
{
    CHECK(rig_start("gfx942", NULL), "v_mfma_?32_*_+([0-9])b_*",
          {"cbsz:1 abid:1", .shared_blocks = 2, .shared_block = 1}, {"blgp:3", .b_rotation = 16});
}

static void a_and_b_each_have_any_of_five_formats(void **state)
{
    CHECK(rig_start("gfx950", NULL), "*_f8f6f4", {"cbsz:1 blgp:2", {"bf8", "fp6"}},
          {"cbsz:2 blgp:4", {"fp6", "fp4"}}, {"cbsz:3 blgp:1", {"bf6", "bf8"}},
          {"cbsz:4 blgp:3", {"fp4", "bf6"}}, {"cbsz:4", {"fp4"}});
}

static void a_scale_is_any_byte_of_its_register(void **state)
{
    CHECK(rig_start("gfx950", NULL), "v_mfma_scale_*",
          {"op_sel:[1,0,0] op_sel_hi:[0,1,0]", .scale_bytes = {1, 2}},
          {"op_sel:[1,1,0] op_sel_hi:[1,0,0]", .scale_bytes = {3, 1}});
}

static void a_scalar_scale_is_an_f32_and_the_highest_scale_is_nan(void **state)
{
    Rig *rig = rig_start("gfx950", NULL);
    /* llvm-mc takes only vector registers as scales, so these are the words of
     * v_mfma_scale_f32_16x16x128_f8f6f4 v[64:67], v[0:7], v[0:7], 0, s2, 4.0 */
    rig_load(rig, ".long 0xd3ac0000, 0x0001ec02, 0xd3ad0840, 0x02020100");
    const uint64_t start = rig->pc;
    memset(rig->wave.vector, 0x38, 8 * sizeof(Row));
    rig->wave.scalar[2] = 0x3f400000;
    assert_true(rig_run(rig));
    assert_int_equal(rig->wave.vector[D].lane[5], narrow_code(narrow_named("f32", ""), 256));
    rig->pc = start;
    rig->wave.scalar[2] = 0x7f800000;
    assert_true(rig_run(rig));
    assert_int_equal(rig->wave.vector[D].lane[5], 0x7fc00000);
}

static void abid_picks_the_set_of_sparse_indices_unless_cbsz_is_set(void **state)
{
    CHECK(rig_start("gfx942", NULL), "v_smfmac_*f16", {"abid:3", .index_set = 3},
          {"cbsz:1 abid:3"});
    CHECK(rig_start("gfx942", NULL), "v_smfmac_*i8", {"abid:1", .index_set = 1});
    CHECK(rig_start("gfx950", NULL), "v_smfmac_f32_16x16x64_f16", {"abid:1", .index_set = 1});
}

static Rig *rdna_rig(const char *target, unsigned lanes)
{
    Rig *rig = rig_start(target, NULL);
    rig_set_lanes(rig, lanes);
    return rig;
}

#define FLOAT_WMMA "v_?(s)wmma?(c)_?(b)f*"
#define INTEGER_WMMA "v_?(s)wmma?(c)_i32_*"

static void every_wmma_gives_the_plain_product_in_both_sizes_of_wave(void **state)
{
    for (unsigned i = 0; rig_rdna_target(i / 2); i++) {
        Rig *rig = rdna_rig(rig_rdna_target(i / 2), 32U << i % 2);
        CHECK(rig, FLOAT_WMMA, {""});
        CHECK(rig, INTEGER_WMMA, {"neg_lo:[1,1,0]"},
              {"neg_lo:[1,0,0]", .is_unsigned = {false, true}}, {"", .is_unsigned = {true, true}});
    }
}

static void wmma_changes_signs_and_picks_halves_and_sets_of_indices(void **state)
{
    for (unsigned i = 0; i < 2; i++)
        CHECK(rdna_rig(i ? "gfx1201" : "gfx1100", 32), "v_wmma_*f16",
              {"neg_lo:[1,0,1] neg_hi:[0,1,1]", .negates_even_a = true, .negates_odd_b = true,
               .negates_absolute_c = true});
    CHECK(rdna_rig("gfx1100", 32), "v_wmma_?(b)f16_*", {"op_sel:[0,0,1]", .high_half = true});
    CHECK(rdna_rig("gfx1201", 32), "v_swmmac_?(b)f*", {"index_key:1", .index_set = 1});
    CHECK(rdna_rig("gfx1201", 64), "v_swmmac_?(b)f*", {"index_key:3", .index_set = 3});
    CHECK(rdna_rig("gfx1201", 64), "v_swmmac_*iu4", {"index_key:1 neg_lo:[1,1,0]", .index_set = 1});
}

static void a_wmma_takes_a_constant_for_c_and_saturates_when_told(void **state)
{
    static const struct {
        const char *text;
        uint32_t factors, addend, result;
    } cases[] = {
        {"v_wmma_f16_16x16x16_f16 v[64:67], v[0:3], v[0:3], 2.0", 0x3c003c00, 0, 0x4c804c80},
        {"v_wmma_bf16_16x16x16_bf16 v[64:67], v[0:3], v[0:3], 2.0", 0x3f803f80, 0, 0x41904190},
        {"v_wmma_i32_16x16x16_iu8 v[64:71], v[0:1], v[0:1], v[8:15]", 0x01010101, INT32_MAX,
         0x8000000f},
        {"v_wmma_i32_16x16x16_iu8 v[64:71], v[0:1], v[0:1], v[8:15] clamp", 0x01010101, INT32_MAX,
         INT32_MAX},
        {"v_wmma_f16_16x16x16_f16 v[64:67], v[0:3], v[0:3], 0", 0x5c005c00, 0, 0x7c007c00},
        {"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 23, 1), 1\n"
         "v_wmma_f16_16x16x16_f16 v[64:67], v[0:3], v[0:3], 0",
         0x5c005c00, 0, 0x7bff7bff},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = rdna_rig("gfx1201", 32);
        for (unsigned n = 0; n < 16 * WAVE_SIZE_LIMIT; n++)
            rig->wave.vector[n % 16].lane[n / 16] = n % 16 < 8 ? cases[i].factors : cases[i].addend;
        rig_load(rig, cases[i].text);
        assert_true(rig_run(rig));
        assert_int_equal(rig->wave.vector[D + 3].lane[21], cases[i].result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mfma_gives_the_plain_product),
        cmocka_unit_test(blocks_can_share_one_blocks_a_and_the_lanes_of_b_can_be_rotated),
        cmocka_unit_test(a_and_b_each_have_any_of_five_formats),
        cmocka_unit_test(a_scale_is_any_byte_of_its_register),
        cmocka_unit_test(a_scalar_scale_is_an_f32_and_the_highest_scale_is_nan),
        cmocka_unit_test(abid_picks_the_set_of_sparse_indices_unless_cbsz_is_set),
        cmocka_unit_test(every_wmma_gives_the_plain_product_in_both_sizes_of_wave),
        cmocka_unit_test(wmma_changes_signs_and_picks_halves_and_sets_of_indices),
        cmocka_unit_test(a_wmma_takes_a_constant_for_c_and_saturates_when_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
