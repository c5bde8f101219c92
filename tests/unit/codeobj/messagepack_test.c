#include "support/unit.h"

#include "codeobj/messagepack.h"

#include <msgpack.h>

static void pack_every_type(msgpack_packer *packer)
{
    static const char filler[70000];
    static const size_t sizes[] = {0, 1, 2, 4, 8, 15, 16, 31, 32, 300, sizeof filler};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        msgpack_pack_str_with_body(packer, filler, sizes[i]);
        msgpack_pack_bin_with_body(packer, filler, sizes[i]);
        msgpack_pack_ext_with_body(packer, filler, sizes[i], 1);
        msgpack_pack_array(packer, sizes[i]);
        for (size_t j = 0; j < sizes[i]; j++)
            msgpack_pack_true(packer);
        msgpack_pack_map(packer, sizes[i]);
        for (size_t j = 0; j < 2 * sizes[i]; j++)
            msgpack_pack_nil(packer);
    }
    for (int shift = 0; shift < 63; shift++) {
        msgpack_pack_int64(packer, INT64_C(1) << shift);
        msgpack_pack_int64(packer, -(INT64_C(1) << shift));
    }
    msgpack_pack_float(packer, 1);
    msgpack_pack_double(packer, 1);
    msgpack_pack_false(packer);
}

static void every_value_ends_where_the_library_says(void **state)
{
    (void)state;
    msgpack_sbuffer buffer = {0};
    msgpack_packer packer;
    msgpack_unpacked unpacked = {0};
    msgpack_packer_init(&packer, &buffer, msgpack_sbuffer_write);
    pack_every_type(&packer);

    Cursor cursor = {{(const uint8_t *)buffer.data, buffer.size}};
    for (size_t end = 0; end < buffer.size;) {
        assert_int_equal(msgpack_unpack_next(&unpacked, buffer.data, buffer.size, &end),
                         MSGPACK_UNPACK_SUCCESS);
        messagepack_value(&cursor);
        assert_int_equal(cursor.offset, end);
    }
    assert_false(cursor.overrun);
    msgpack_unpacked_destroy(&unpacked);
    msgpack_sbuffer_destroy(&buffer);
}

static void an_array_that_claims_more_than_there_is_is_no_value(void **state)
{
    (void)state;
    Cursor cursor = {bytes_of_string("\xdd\xff\xff\xff\xff\x01")};
    assert_int_equal(messagepack_value(&cursor).size, 0);
    assert_true(cursor.overrun);
}

static void a_member_is_found_past_nested_values(void **state)
{
    (void)state;
    const Bytes map = bytes_of_string("\x82\xa1x\x81\xa1y\xa2no\xa1y\xa3yes");
    assert_true(
        bytes_equal(messagepack_string(messagepack_member(map, "y")), bytes_of_string("yes")));
    assert_int_equal(messagepack_member(map, "z").size, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_ends_where_the_library_says),
        cmocka_unit_test(an_array_that_claims_more_than_there_is_is_no_value),
        cmocka_unit_test(a_member_is_found_past_nested_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
