/* What a kernel may touch, and how it is stopped when it tries more. */
#include "support/unit.h"

#include "support/rig.h"

static Rig *rig_with(const char *assembly)
{
    Rig *rig = rig_start("gfx942", NULL);
    for (size_t i = 0; i < sizeof rig->data; i++)
        rig->data[i] = (uint8_t)i;
    rig_load(rig, assembly);
    return rig;
}

static Rig *assert_faults(const char *assembly, AddressSpace space, Access access, unsigned lane)
{
    Rig *rig = rig_with(assembly);
    assert_false(rig_run(rig));
    assert_int_equal(rig->stop.kind, STOP_FAULT);
    assert_int_equal(rig->stop.space, space);
    assert_int_equal(rig->stop.access, access);
    assert_int_equal(rig->stop.work_item[0], lane);
    return rig;
}

static void a_store_one_byte_past_the_end_faults_and_names_its_lane(void **state)
{
    const Rig *rig = assert_faults("global_store_byte v0, v0, s[0:1] offset:960", SPACE_GLOBAL,
                                   ACCESS_WRITE, 40);
    assert_string_equal(rig->stop.mnemonic, "global_store_byte");
    assert_int_equal(rig->stop.address, address_of(&rig->data[RIG_DATA_SIZE]));
    assert_int_equal(rig->data[RIG_DATA_SIZE], (uint8_t)RIG_DATA_SIZE);
}

static void a_load_may_run_on_to_the_end_of_its_block_and_no_further(void **state)
{
    assert_true(rig_run(rig_with("global_load_dwordx4 v[4:7], v1, s[0:1] offset:992")));
    assert_faults("global_load_dwordx4 v[4:7], v1, s[0:1] offset:996", SPACE_GLOBAL, ACCESS_READ,
                  0);
    assert_faults("global_load_dword v4, v0, s[0:1] offset:990", SPACE_GLOBAL, ACCESS_READ, 10);
    assert_faults("s_load_dword s4, s[0:1], -4", SPACE_GLOBAL, ACCESS_READ, 0);
}

static void an_inactive_lane_may_hold_any_address(void **state)
{
    Rig *rig = rig_with("v_lshlrev_b32 v1, 20, v0\ns_mov_b64 exec, 1\n"
                        "global_load_dword v4, v1, s[0:1] offset:4");
    assert_true(rig_run(rig));
    assert_int_equal(rig->wave.vector[4].lane[0], 0x07060504);
    assert_int_equal(rig->wave.vector[4].lane[1], 0);
}

static void code_cannot_be_written_and_data_cannot_be_run(void **state)
{
    assert_faults("s_getpc_b64 s[2:3]\nglobal_store_dword v1, v0, s[2:3]", SPACE_GLOBAL,
                  ACCESS_WRITE, 0);
    assert_faults("s_setpc_b64 s[0:1]", SPACE_GLOBAL, ACCESS_EXECUTE, 0);
}

static void lds_and_scratch_have_bounds_also_through_flat_addresses(void **state)
{
    assert_faults("v_lshlrev_b32 v1, 5, v0\nds_write_b32 v1, v0", SPACE_LDS, ACCESS_WRITE, 32);
    assert_faults("scratch_load_ubyte v1, v0, off offset:3", SPACE_SCRATCH, ACCESS_READ, 61);
    assert_faults("s_mov_b64 s[2:3], src_shared_base\nv_mov_b32 v1, s3\n"
                  "flat_store_byte v[0:1], v0 offset:1000",
                  SPACE_LDS, ACCESS_WRITE, 24);
}

static void a_lane_parked_far_beyond_the_lds_reads_zero_and_writes_nothing(void **state)
{
    Rig *rig = rig_with("v_lshlrev_b32 v1, 2, v0\nv_cmp_gt_u32 vcc, 8, v0\n"
                        "v_cndmask_b32 v2, 1.0, v1, vcc\nds_write_b32 v2, v0\n"
                        "v_mov_b32 v5, 9\nds_read2_b32 v[4:5], v2 offset0:1\nds_read_b32 v6, v1");
    assert_true(rig_run(rig));
    assert_int_equal(rig->wave.vector[5].lane[7], 7);
    assert_int_equal(rig->wave.vector[5].lane[8], 0);
    assert_int_equal(rig->wave.vector[6].lane[8], 0);
}

static void a_read_beyond_the_lds_gives_zero_word_by_word(void **state)
{
    /* v1 is the last word's offset, and each answer has a bit for each of v4 to v7 that is zero. */
    static const struct {
        const char *assembly;
        unsigned zeros;
    } cases[] = {
        {"ds_read_b32 v4, v1", 0},
        {"ds_read_b32 v4, v1 offset:4", 1},
        {"ds_read_i8 v4, v1 offset:4", 1},
        {"ds_read_u16 v4, v1 offset:2", 0},
        {"ds_read_b128 v[4:7], v1", 0xe},
        {"ds_read2_b32 v[4:5], v1 offset0:1", 1},
        {"ds_read2st64_b64 v[4:7], v1 offset1:1", 0xe},
        {"v_mov_b32 v1, -4\nds_read_b64 v[4:5], v1", 3},
        {"s_movk_i32 m0, 1024\nds_read_addtid_b32 v4", 1},
        {"s_mov_b64 s[2:3], src_shared_base\nv_mov_b32 v2, v1\nv_mov_b32 v3, s3\n"
         "flat_load_dwordx2 v[4:5], v[2:3]",
         2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rig *rig = rig_with(cases[i].assembly);
        memset(rig->lds, 1, sizeof rig->lds);
        memset(&rig->wave.vector[4], 1, 4 * sizeof(Row));
        rig->wave.vector[1].lane[9] = RIG_LDS_SIZE - 4;
        assert_true(rig_run(rig));
        for (unsigned word = 0; word < 4; word++)
            assert_int_equal(rig->wave.vector[4 + word].lane[9] == 0, cases[i].zeros >> word & 1);
    }
}

static void a_write_or_an_atomic_beyond_the_lds_faults(void **state)
{
    assert_faults("v_mov_b32 v1, -4\nds_write_b32 v1, v0", SPACE_LDS, ACCESS_WRITE, 0);
    assert_faults("ds_write_b64 v1, v[2:3] offset:1020", SPACE_LDS, ACCESS_WRITE, 0);
    assert_faults("ds_add_rtn_u32 v4, v1, v0 offset:1024", SPACE_LDS, ACCESS_ATOMIC, 0);
    assert_faults("s_movk_i32 m0, 1000\nglobal_load_lds_dword v1, s[0:1]", SPACE_LDS, ACCESS_WRITE,
                  6);
}

static void atomics_apply_once_for_each_lane_and_must_be_aligned(void **state)
{
    Rig *rig = rig_with("global_atomic_add v2, v1, v0, s[0:1] sc0");
    memset(rig->data, 0, 4);
    assert_true(rig_run(rig));
    assert_memory_equal(rig->data, &(uint32_t){63 * 64 / 2}, 4);
    assert_int_equal(rig->wave.vector[2].lane[5], 0 + 1 + 2 + 3 + 4);
    assert_faults("global_atomic_add v0, v0, s[0:1]", SPACE_GLOBAL, ACCESS_ATOMIC, 1);
}

#define BUFFER_OF(size) "s_movk_i32 s2, " #size "\ns_mov_b32 s3, 0x20000\nv_lshlrev_b32 v1, 3, v0\n"

static void a_buffer_reads_zeros_and_writes_nothing_beyond_its_range_word_by_word(void **state)
{
    Rig *rig = rig_with(BUFFER_OF(12) "buffer_load_dwordx2 v[4:5], v1, s[0:3], 0 offen\n"
                                      "buffer_store_dwordx2 v[6:7], v1, s[0:3], 0 offen");
    assert_true(rig_run(rig));
    assert_int_equal(rig->wave.vector[4].lane[1], 0x0b0a0908);
    assert_int_equal(rig->wave.vector[5].lane[1], 0);
    assert_int_equal(rig->data[11], 0);
    assert_int_equal(rig->data[12], 12);
}

static void a_buffer_descriptor_opens_no_memory_by_itself(void **state)
{
    assert_faults(BUFFER_OF(4000) "buffer_store_dword v0, v1, s[0:3], 0 offen offset:600",
                  SPACE_GLOBAL, ACCESS_WRITE, 50);
}

static void what_is_unsupported_or_illegal_stops_only_the_wave_that_reaches_it(void **state)
{
    Rig *rig = rig_with("s_branch 1\n.long 0xffffffff\nv_cubeid_f32 v1, v0, v0, v0");
    assert_false(rig_run(rig));
    assert_int_equal(rig->stop.kind, STOP_UNSUPPORTED);
    assert_string_equal(rig->stop.mnemonic, "v_cubeid_f32");

    rig = rig_with(".long 0xffffffff");
    assert_false(rig_run(rig));
    assert_int_equal(rig->stop.kind, STOP_ILLEGAL);
    assert_int_equal(rig->stop.words[0], 0xffffffff);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_store_one_byte_past_the_end_faults_and_names_its_lane),
        cmocka_unit_test(a_load_may_run_on_to_the_end_of_its_block_and_no_further),
        cmocka_unit_test(an_inactive_lane_may_hold_any_address),
        cmocka_unit_test(code_cannot_be_written_and_data_cannot_be_run),
        cmocka_unit_test(lds_and_scratch_have_bounds_also_through_flat_addresses),
        cmocka_unit_test(a_lane_parked_far_beyond_the_lds_reads_zero_and_writes_nothing),
        cmocka_unit_test(a_read_beyond_the_lds_gives_zero_word_by_word),
        cmocka_unit_test(a_write_or_an_atomic_beyond_the_lds_faults),
        cmocka_unit_test(atomics_apply_once_for_each_lane_and_must_be_aligned),
        cmocka_unit_test(a_buffer_reads_zeros_and_writes_nothing_beyond_its_range_word_by_word),
        cmocka_unit_test(a_buffer_descriptor_opens_no_memory_by_itself),
        cmocka_unit_test(what_is_unsupported_or_illegal_stops_only_the_wave_that_reaches_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
