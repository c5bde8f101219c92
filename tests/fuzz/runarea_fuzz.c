/* By its first character an input is an env.json, shell lines to put into one, or a shapes CSV. */
#include "base/json.h"
#include "base/text.h"
#include "runarea/runarea.h"
#include "runarea/shapes.h"

#include <assert.h>
#include <sys/mman.h>

static void import(Arena *arena, Bytes text)
{
    AUTO(Fd) fd = memfd_create("env.json", 0);
    Error error = {0};
    RunArea area = {0};
    assert(fd_write(fd, "env.json", text, &error));
    /* The checkout is only read, and has the shapes CSV. */
    if (run_area_load(arena, arena_printf(arena, "/proc/self/fd/%d", fd),
                      "tests/fuzz/seeds/runarea", NULL, NULL, &area, &error))
        assert(area.artifacts.count == area.manifest->fixtures.count);
    else
        assert(error.status != STATUS_OK);
}

static void import_lines(Arena *arena, const char *text)
{
    AUTO(Json) json =
        json_pack("{ss ss ss s[] s[{ss so}]}", "schema", "aorta.sanitizer_run_area/0.1", "recipe",
                  "r.yaml", "target", "gfx90a", "artifacts_not_published", "rebuild", "path", "out",
                  "commands", json_texts(strings_split(arena, text, "\n")));
    import(arena, bytes_of_string(json_format(arena, json, 0)));
}

static void read_shapes(Arena *arena, Bytes text)
{
    Error error = {0};
    GemmShapes rows = {0};
    if (!shapes_parse(arena, text, "shapes.csv", &rows, &error))
        return;
    for (size_t i = 1; i < rows.count; i++)
        assert(rows.items[i - 1].count >= rows.items[i].count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(Arena) arena = {0};
    const Bytes input = {data, size};
    if (bytes_start_with(input, "{"))
        import(&arena, input);
    else if (bytes_start_with(input, "$"))
        import_lines(&arena, arena_copy(&arena, data + 1, size - 1));
    else
        read_shapes(&arena, input);
    return 0;
}
