/* The loads that transpose, beside the matrices that they are meant for. */
#include "support/unit.h"

#include "base/text.h"
#include "support/narrow.h"
#include "support/rig.h"
#include "support/values.h"

static void fill(uint8_t *bytes, size_t size)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)draw_bits(&seed);
}

static uint64_t element_at(const uint8_t *bytes, unsigned index, unsigned bits)
{
    uint32_t word;
    memcpy(&word, bytes + index * bits / 8, sizeof word);
    return word >> index * bits % 8 & ((1U << bits) - 1);
}

/* With the lanes' addresses in a row, each 16 lanes have a row-major matrix of 16 columns. */
static void each_lane_gets_a_column_from_the_lds(void **state)
{
    static const struct {
        const char *text;
        unsigned size, bits;
    } loads[] = {{"ds_read_b64_tr_b4 v[2:3]", 8, 4},
                 {"ds_read_b96_tr_b6 v[2:4]", 12, 6},
                 {"ds_read_b64_tr_b8 v[2:3]", 8, 8},
                 {"ds_read_b64_tr_b16 v[2:3]", 8, 16}};
    AUTO(Arena) arena = {0};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        Rig *rig = rig_start("gfx950", NULL);
        fill(rig->lds, RIG_LDS_SIZE);
        rig_load(rig, arena_printf(&arena, "v_mul_u32_u24 v2, %u, v0\n%s, v2 offset:16",
                                   loads[i].size, loads[i].text));
        assert_true(rig_run(rig));
        const unsigned rows = 8 * loads[i].size / loads[i].bits;
        for (unsigned n = 0; n < WAVE_SIZE_LIMIT * rows; n++) {
            const unsigned lane = n / (16 * rows) * 16 + n % 16;
            assert_int_equal(item_get(&rig->wave.vector[2], lane, n / 16 % rows, loads[i].bits),
                             element_at(rig->lds + 16, n, loads[i].bits));
        }
        rig_confirm(rig);
    }
}

/* Each 8 of the first 32 lanes have a row-major matrix of 8 columns. */
static void check_global(const char *text, unsigned lanes, unsigned bits)
{
    AUTO(Arena) arena = {0};
    Rig *rig = rig_start("gfx1201", NULL);
    rig_set_lanes(rig, lanes);
    fill(rig->data, RIG_DATA_SIZE);
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
        const uint64_t offset = lane < 32 ? lane * bits : 1 << 30;
        item_put(&rig->wave.vector[2], lane, 0, 64, address_of(rig->data) + offset);
        rig->wave.vector[8].lane[lane] = (uint32_t)offset;
    }
    rig_load(rig, arena_printf(&arena, "global_load_tr_b%u %s offset:32", 8 * bits, text));
    assert_true(rig_run(rig));
    const unsigned held = 8 * 32 / lanes;
    for (unsigned n = 0; n < 32 * 8; n++) {
        const unsigned row = n / 8 % 8;
        const unsigned lane = n / 64 * 8 + n % 8 + row / held * 32;
        assert_int_equal(item_get(&rig->wave.vector[3], lane, row % held, bits),
                         element_at(rig->data + 32, n, bits));
    }
    assert_int_equal(rig->wave.vector[8].lane[40], 1 << 30);
    assert_int_equal(rig->wave.vector[2].lane[40], (uint32_t)(address_of(rig->data) + (1 << 30)));
    rig_confirm(rig);
}

static void each_lane_gets_a_column_from_memory_or_half_of_one_in_a_wave_of_64(void **state)
{
    check_global("v[3:6], v[2:3], off", 32, 16);
    check_global("v[3:4], v8, s[0:1]", 32, 8);
    check_global("v[3:4], v8, s[0:1]", 64, 16);
    check_global("v3, v[2:3], off", 64, 8);
}

static void a_transposing_load_needs_every_lane_or_none(void **state)
{
    Rig *rig = rig_start("gfx950", NULL);
    rig_load(rig, "s_mov_b64 exec, 0\nds_read_b64_tr_b16 v[0:1], v2\ns_endpgm\n"
                  "s_mov_b64 exec, -2\nds_read_b64_tr_b16 v[0:1], v2");
    assert_true(rig_run(rig));
    assert_int_equal(rig->wave.vector[0].lane[5], 5);
    assert_false(rig_run(rig));
    assert_int_equal(rig->stop.kind, STOP_UNSUPPORTED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_lane_gets_a_column_from_the_lds),
        cmocka_unit_test(each_lane_gets_a_column_from_memory_or_half_of_one_in_a_wave_of_64),
        cmocka_unit_test(a_transposing_load_needs_every_lane_or_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
