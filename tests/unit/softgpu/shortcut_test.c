/* A wave that nothing observes takes shortcuts. They change no result, and miss no fault. */
#include "support/unit.h"

#include "support/rig.h"

static Rig *unobserved(const char *assembly)
{
    Rig *rig = rig_start("gfx90a", NULL);
    rig->wave.observer = NULL;
    rig->code.is_unobserved = true;
    for (size_t i = 0; i < sizeof rig->data; i++)
        rig->data[i] = rig->lds[i] = (uint8_t)(i * 7);
    rig_load(rig, assembly);
    return rig;
}

/* The first run leaves the op with its window. */
static bool run_again(Rig *rig)
{
    rig->pc = address_of(rig->words);
    return rig_run(rig);
}

/* Each 16 lanes start at a place of their own, and read the first half of `memory`. */
static void assert_copies(Rig *rig, uint8_t *memory, unsigned size, unsigned step)
{
    enum { HALF = RIG_DATA_SIZE / 2 };
    uint32_t *offsets = rig->wave.vector[1].lane;
    uint8_t wanted[RIG_DATA_SIZE];
    memcpy(wanted, memory, sizeof wanted);
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
        offsets[lane] = (3 - lane / 16) * 68 + lane % 16 * step;
        memcpy(&wanted[HALF + offsets[lane]], &memory[offsets[lane] + 3], size);
    }
    assert_true(run_again(rig));
    assert_memory_equal(memory, wanted, sizeof wanted);
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
        uint32_t words[4] = {0};
        memcpy(words, &memory[offsets[lane] + 3], size);
        for (unsigned word = 0; 4 * word < size; word++)
            assert_int_equal(rig->wave.vector[4 + word].lane[lane], words[word]);
    }
}

static void an_even_access_moves_each_lanes_own_bytes(void **state)
{
    static const struct {
        unsigned size;
        const char *load, *store, *read, *data;
    } kinds[] = {
        {1, "ubyte", "byte", "u8", "v4"},
        {2, "ushort", "short", "u16", "v4"},
        {4, "dword", "dword", "b32", "v4"},
        {8, "dwordx2", "dwordx2", "b64", "v[4:5]"},
        {12, "dwordx3", "dwordx3", "b96", "v[4:6]"},
        {16, "dwordx4", "dwordx4", "b128", "v[4:7]"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        AUTO(Arena) arena = {0};
        const unsigned size = kinds[i / 2].size;
        const char *data = kinds[i / 2].data;
        Rig *rig = unobserved(
            i % 2
                ? arena_printf(&arena, "ds_read_%s %s, v1 offset:3\nds_write_b%u v1, %s offset:%u",
                               kinds[i / 2].read, data, 8 * size, data, RIG_DATA_SIZE / 2)
                : arena_printf(&arena,
                               "global_load_%s %s, v1, s[0:1] offset:3\n"
                               "global_store_%s v1, %s, s[0:1] offset:%u",
                               kinds[i / 2].load, data, kinds[i / 2].store, data,
                               RIG_DATA_SIZE / 2));
        for (unsigned step = 0; step <= 16; step++)
            assert_copies(rig, i % 2 ? rig->lds : rig->data, size, step);
    }
}

static void lanes_may_load_words_that_overlap(void **state)
{
    Rig *rig = unobserved("v_lshlrev_b32 v2, 2, v0\nglobal_load_dwordx3 v[2:4], v2, s[0:1]");
    assert_true(rig_run(rig));
    assert_true(run_again(rig));
    for (unsigned word = 0; word < 3; word++)
        assert_memory_equal(&rig->wave.vector[2 + word], &rig->data[4 * word], sizeof(Row));
    wave_set_pair(&rig->wave, 0, address_of(&rig->data[RIG_DATA_SIZE - 252]));
    assert_false(run_again(rig));
    assert_int_equal(rig->stop.work_item[0], 63);
}

static void one_lane_out_of_line_is_not_taken_for_contiguous(void **state)
{
    Rig *rig = unobserved("global_load_dword v4, v[2:3], off");
    for (unsigned odd = 1; odd < 2 * WAVE_SIZE_LIMIT; odd++) {
        for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
            const uint64_t address = address_of(&rig->data[4 * lane]);
            rig->wave.vector[2].lane[lane] = (uint32_t)address;
            rig->wave.vector[3].lane[lane] = (uint32_t)(address >> 32);
        }
        assert_true(run_again(rig));
        rig->wave.vector[2 + odd / 64].lane[odd % 64] ^= 1U << 30;
        assert_false(run_again(rig));
        assert_int_equal(rig->stop.work_item[0], odd % 64);
    }
}

static void a_remembered_window_ends_where_its_allocation_does(void **state)
{
    Rig *rig = unobserved("v_lshlrev_b32 v1, 2, v0\nglobal_store_dword v1, v0, s[0:1]");
    wave_set_pair(&rig->wave, 0, address_of(&rig->data[RIG_DATA_SIZE - 256]));
    assert_true(rig_run(rig));
    assert_true(run_again(rig));
    wave_set_pair(&rig->wave, 0, address_of(&rig->data[RIG_DATA_SIZE - 255]));
    assert_false(run_again(rig));
    assert_int_equal(rig->stop.work_item[0], 63);
    wave_set_pair(&rig->wave, 0, address_of(rig->data) - 1);
    assert_false(run_again(rig));
    assert_int_equal(rig->stop.work_item[0], 0);
}

static void a_remembered_window_goes_with_its_allocation(void **state)
{
    const char *const loads[] = {"global_load_ubyte v1, v0, s[0:1]", "s_load_dword s4, s[0:1], 0"};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        Rig *rig = unobserved(loads[i]);
        assert_true(rig_run(rig));
        assert_true(memory_remove(&rig->memory, address_of(rig->data)));
        assert_false(run_again(rig));
        assert_int_equal(rig->stop.kind, STOP_FAULT);
    }
}

static void a_load_may_overwrite_its_own_address(void **state)
{
    Rig *rig = unobserved("v_lshlrev_b32 v2, 3, v0\nds_read2_b32 v[2:3], v2 offset0:1 offset1:4\n"
                          "v_mul_u32_u24 v5, 12, v0\nds_read_b128 v[4:7], v5 offset:8\n"
                          "v_mul_u32_u24 v8, 12, v0\nglobal_load_dwordx3 v[8:10], v8, s[0:1]");
    assert_true(rig_run(rig));
    for (unsigned lane = 0; lane < WAVE_SIZE_LIMIT; lane++) {
        const Row *rows = rig->wave.vector;
        assert_memory_equal(&rows[3].lane[lane], &rig->lds[8 * lane + 16], 4);
        assert_memory_equal(&rows[7].lane[lane], &rig->lds[12 * lane + 20], 4);
        assert_memory_equal(&rows[10].lane[lane], &rig->data[12 * lane + 8], 4);
    }
}

static void a_scalar_source_is_read_anew_when_it_changes(void **state)
{
    Rig *rig = unobserved("v_add_u32 v1, s4, v0\nv_lshlrev_b64 v[2:3], 1, s[4:5]");
    for (uint64_t value = 1; value; value <<= 16) {
        wave_set_pair(&rig->wave, 4, value | 2);
        assert_true(run_again(rig));
        assert_int_equal(rig->wave.vector[1].lane[63], (uint32_t)(value | 2) + 63);
        assert_int_equal(rig->wave.vector[3].lane[63], value >> 31);
    }
}

/* The build with UBSan would see v200 taken for a scalar's index. */
static void a_scalar_source_may_stand_beside_any_vector_register(void **state)
{
    Rig *rig = unobserved("v_mov_b32 v200, v0\nv_add_u32 v1, s4, v200");
    rig->wave.scalar[4] = 1000;
    assert_true(rig_run(rig));
    assert_int_equal(rig->wave.vector[1].lane[63], 1063);
}

static void a_carry_is_there_for_whatever_may_read_it(void **state)
{
    const char *const readers[] = {
        "s_mov_b32 s6, vcc_hi",
        "s_mov_b32 vcc_lo, 0\ns_mov_b32 s6, vcc_hi",
        "s_mov_b32 s6, 0\ns_cbranch_vccz 1\ns_mov_b32 s6, -1",
        "s_cbranch_execnz 1\ns_mov_b64 vcc, 0\ns_mov_b32 s6, vcc_hi",
        "s_call_b64 s[8:9], 1\ns_mov_b64 vcc, 0\ns_mov_b32 s6, vcc_hi",
        "s_cmp_eq_u32 0, 1\ns_cmov_b64 vcc, 0\ns_mov_b32 s6, vcc_hi",
        "v_subb_co_u32 v2, vcc, v0, v0, vcc\nv_readlane_b32 s6, v2, 40",
    };
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        AUTO(Arena) arena = {0};
        Rig *rig = unobserved(
            arena_printf(&arena, "v_add_co_u32 v1, vcc, -1, v0\n%s\ns_mov_b64 vcc, 0", readers[i]));
        assert_true(rig_run(rig));
        assert_int_equal(rig->wave.scalar[6], UINT32_MAX);
    }
}

static void a_jump_may_land_on_a_hint_that_was_left_out(void **state)
{
    Rig *rig = unobserved("s_mov_b32 s4, 0\nagain:\ns_nop 0\ns_waitcnt 0\ns_add_u32 s4, s4, 1\n"
                          "s_cmp_lt_u32 s4, 5\ns_cbranch_scc1 again");
    assert_true(rig_run(rig));
    assert_int_equal(rig->wave.scalar[4], 5);
}

/* Threads claim many such short workgroups at once. From the 5,000th on, each faults. */
static void the_first_workgroup_at_fault_is_named_whatever_the_threads(void **state)
{
    Rig *rig = rig_start("gfx90a", NULL);
    rig_load_kernel(rig,
                    ".amdhsa_next_free_vgpr 4\n.amdhsa_next_free_sgpr 8\n.amdhsa_accum_offset 4\n"
                    ".amdhsa_user_sgpr_count 2",
                    "s_cmp_lt_u32 s2, 5000\ns_cselect_b32 s3, 0, 4000\nv_mov_b32 v1, s3\n"
                    "v_mov_b32 v2, 1\nglobal_atomic_add v1, v2, s[0:1]");
    for (unsigned threads = 1; threads <= 8; threads *= 2) {
        AUTO(Machine) machine = {rig->grid.architecture, &rig->memory, .threads = threads};
        memset(rig->data, 0, 4);
        const Dispatch dispatch = {
            address_of(rig->descriptor), address_of(rig->data), {100000, 1, 1}, {1, 1, 1}};
        assert_false(machine_dispatch(&machine, &dispatch, &rig->stop));
        assert_int_equal(rig->stop.workgroup[0], 5000);
        assert_memory_equal(rig->data, &(uint32_t){5000}, 4);
    }
}

/* rocPRIM's scans keep a flag and its value in one such access. Each of two workgroups keeps
 * storing four equal words, and traps if it reads any that differ. */
static void no_thread_sees_a_lanes_store_half_done(void **state)
{
    for (unsigned i = 0; i < 6; i++) {
        AUTO(Arena) arena = {0};
        const unsigned words = i % 2 ? 4 : 2;
        Rig *rig = rig_start("gfx90a", NULL);
        rig_load_kernel(
            rig, ".amdhsa_next_free_vgpr 16\n.amdhsa_next_free_sgpr 8\n.amdhsa_accum_offset 16",
            arena_printf(&arena,
                         "v_lshlrev_b32 v1, %u, v0\ns_mov_b32 s3, 0\nagain:\n"
                         "v_pk_mov_b32 v[4:5], s[2:3], s[2:3] op_sel:[1,1]\n"
                         "v_pk_mov_b32 v[6:7], s[2:3], s[2:3] op_sel:[1,1]\n"
                         "global_store_dwordx%u v1, v[4:%u], s[0:1]\n"
                         "global_load_dwordx%u v[8:%u], v1, s[0:1] glc\n"
                         "v_cmp_ne_u32 vcc, v8, v%u\ns_cbranch_vccz 1\ns_trap 2\n"
                         "s_add_u32 s3, s3, 1\ns_cmp_lt_u32 s3, 30000\ns_cbranch_scc1 again",
                         2 + words / 2, words, 3 + words, words, 7 + words, 7 + words));
        AUTO(Machine) machine = {rig->grid.architecture, &rig->memory, .threads = 2};
        const uint32_t lanes = (uint32_t[]){7, 16, 32}[i / 2];
        const Dispatch dispatch = {
            address_of(rig->descriptor), address_of(rig->data), {2 * lanes, 1, 1}, {lanes, 1, 1}};
        assert_true(machine_dispatch(&machine, &dispatch, &rig->stop));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_even_access_moves_each_lanes_own_bytes),
        cmocka_unit_test(lanes_may_load_words_that_overlap),
        cmocka_unit_test(one_lane_out_of_line_is_not_taken_for_contiguous),
        cmocka_unit_test(a_remembered_window_ends_where_its_allocation_does),
        cmocka_unit_test(a_remembered_window_goes_with_its_allocation),
        cmocka_unit_test(a_load_may_overwrite_its_own_address),
        cmocka_unit_test(a_scalar_source_is_read_anew_when_it_changes),
        cmocka_unit_test(a_scalar_source_may_stand_beside_any_vector_register),
        cmocka_unit_test(a_carry_is_there_for_whatever_may_read_it),
        cmocka_unit_test(a_jump_may_land_on_a_hint_that_was_left_out),
        cmocka_unit_test(no_thread_sees_a_lanes_store_half_done),
        cmocka_unit_test(the_first_workgroup_at_fault_is_named_whatever_the_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
