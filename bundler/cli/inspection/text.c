#include "cli/inspection/inspection.h"

#include "base/quote.h"
#include "base/text.h"

#include <inttypes.h>

enum { MOST_LISTED = 20 };

typedef struct {
    const Invocation *invocation;
    Arena *arena;
    bool all;
} Page;

static const char *field(const Page *page, const json_t *row, const char *key)
{
    return quote_line(page->arena, json_text_or_empty(row, key));
}

static uint64_t number(const json_t *row, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(row, key));
}

static void say_arguments(const Page *page, const json_t *kernel)
{
    const json_t *const arguments = json_object_get(kernel, "arguments");
    size_t i = 0;
    const json_t *argument = NULL;
    if (json_array_size(arguments) > 0)
        say(page->invocation, "      OFFSET  SIZE  %-28s NAME\n", "KIND");
    json_array_foreach(arguments, i, argument) {
        const char *const kind = arena_printf(page->arena, "%s %s", field(page, argument, "kind"),
                                              field(page, argument, "type"));
        const char *const rest =
            arena_printf(page->arena, "%-28s %s", kind, field(page, argument, "name"));
        say(page->invocation, "      %6" PRIu64 "  %4" PRIu64 "  %s\n", number(argument, "offset"),
            number(argument, "size"), string_trim(page->arena, rest));
    }
}

static void say_resources(const Page *page, json_t *kernel)
{
    static const char *const shown_already[] = {"_count", "_size", ".name", ".symbol", "Name"};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(kernel, "resources"), key, value)
        say(page->invocation, "      %-24s %lld\n", key, json_integer_value(value));
    json_object_foreach(json_object_get(kernel, "metadata"), key, value) {
        bool wanted = json_is_string(value);
        for (size_t i = 0; i < COUNT_OF(shown_already); i++)
            wanted &= !string_ends_with(key, shown_already[i]);
        if (wanted)
            say(page->invocation, "      %-24s %s\n", quote_line(page->arena, key + (*key == '.')),
                quote_line(page->arena, json_string_value(value)));
    }
}

static void say_problem(const Page *page, const char *indent, const json_t *row)
{
    if (json_object_get(row, "problem"))
        say(page->invocation, "%s%s\n", indent, field(page, row, "problem"));
}

static void say_kernels(const Page *page, const json_t *kernels)
{
    size_t i = 0;
    json_t *kernel = NULL;
    json_array_foreach(kernels, i, kernel) {
        if (i == MOST_LISTED && !page->all) {
            say(page->invocation, "    and %zu more; --all lists them\n",
                json_array_size(kernels) - i);
            return;
        }
        say(page->invocation, "    %s\n", kernel_label(page->arena, kernel));
        say_problem(page, "      ", kernel);
        say_arguments(page, kernel);
        say_resources(page, kernel);
        instructions_say(page->invocation, "      ", json_object_get(kernel, "instructions"));
    }
}

static void say_code_object(const Page *page, const json_t *row, bool numbered)
{
    Text line = text_new(page->arena);
    if (numbered)
        text_printf(&line, ", index %" PRIu64, number(row, "index"));
    if (json_object_get(row, "member"))
        text_printf(&line, ", in %s", field(page, row, "member"));
    text_add(&line, ": ");
    if (json_is_integer(json_object_get(row, "version")))
        text_printf(&line, "version %" PRIu64 ", ", number(row, "version"));
    text_printf(&line, "%s, %s", size_text(page->arena, number(row, "size")),
                count_text(page->arena, number(row, "kernel_count"), "kernel"));
    if (json_is_false(json_object_get(row, "linked")))
        text_add(&line, ", not linked");
    if (json_object_get(row, "compression"))
        text_printf(&line, ", compressed with %s (format %" PRIu64 ")",
                    json_text_or_empty(row, "compression"), number(row, "compression_version"));
    say(page->invocation, "  %s%s\n", field(page, row, "target"), line.data);
    if (json_object_get(row, "sha256"))
        say(page->invocation, "  sha256 %s\n", json_text_or_empty(row, "sha256"));
    say_problem(page, "    ", row);
    say_kernels(page, json_object_get(row, "kernels"));
}

static void say_contents(const Page *page, const json_t *container)
{
    const Strings needs = json_get_texts(page->arena, container, "needs");
    if (needs.count > 0)
        say(page->invocation, "  needs %s\n",
            quote_line(page->arena, strings_join(page->arena, needs, ", ")));
    if (json_object_get(container, "absence"))
        say(page->invocation, "  no device code: %s\n", field(page, container, "absence"));
    const Strings unlinked = json_get_texts(page->arena, container, "unlinked");
    if (unlinked.count > 0 && !json_object_get(container, "absence"))
        say(page->invocation, "  not shown, since their device code is not linked yet: %s\n",
            quote_line(page->arena, strings_join(page->arena, unlinked, ", ")));
    say_problem(page, "  ", container);

    const json_t *const rows = json_object_get(container, "code_objects");
    const bool narrowed = json_object_get(page->invocation->result.details, "kernel") != NULL;
    bool numbered = false;
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach(rows, i, row)
        numbered |= number(row, "index") > 0;
    json_array_foreach(rows, i, row)
        if (!narrowed || json_array_size(json_object_get(row, "kernels")) > 0)
            say_code_object(page, row, numbered);
    if (json_array_size(rows) > 0 && !json_object_get(json_array_get(rows, 0), "sha256"))
        say(page->invocation, "  digests of so much code take time; --sha256 adds them\n");
}

static const char *format_name(const json_t *container)
{
    const char *const format = json_text_or_empty(container, "format");
    if (string_equal(format, "host"))
        return "host ELF file";
    if (string_equal(format, "static-library"))
        return "static library";
    return string_equal(format, "code-object") ? "code object" : "offload bundle";
}

void inspection_say_container(const Invocation *invocation, const json_t *container, bool all)
{
    AUTO(Arena) arena = {0};
    const Page page = {invocation, &arena, all};
    say(invocation, "%s: %s, %s\n", field(&page, container, "file"), format_name(container),
        size_text(&arena, number(container, "size")));
    say_contents(&page, container);
}

/* A bare code object would show its digest twice. */
static const json_t *first_digest(const json_t *fixture)
{
    return json_object_get(json_array_get(json_object_get(fixture, "code_objects"), 0), "sha256");
}

void inspection_say_bundle(const Invocation *invocation, const json_t *result, bool all)
{
    AUTO(Arena) arena = {0};
    const Page page = {invocation, &arena, all};
    const json_t *const bundle = json_object_get(result, "bundle");
    const Strings signers = json_get_texts(&arena, bundle, "signers");
    say(invocation, "bundle  %s\nid      %s\ntarget  %s\n", field(&page, bundle, "name"),
        field(&page, bundle, "id"), field(&page, result, "target"));
    for (size_t i = 0; i < signers.count; i++)
        say(invocation, "signer  %s\n", signers.items[i]);
    if (signers.count == 0)
        say(invocation, "signer  unverified: anyone may have made this; name a key with --key\n");
    if (json_get_text(bundle, "source"))
        say(invocation, "source  %s (the signer's word)\n", field(&page, bundle, "source"));
    if (json_get_text(bundle, "image"))
        say(invocation, "image   %s\n", field(&page, bundle, "image"));

    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach(json_object_get(result, "fixtures"), i, row) {
        say(invocation, "\n%s: %s, %s, %s\n", field(&page, row, "name"), field(&page, row, "path"),
            size_text(&arena, number(row, "size")), json_text_or_empty(row, "status"));
        if (!json_equal(json_object_get(row, "sha256"), first_digest(row)))
            say(invocation, "  sha256 %s\n", json_text_or_empty(row, "sha256"));
        say_contents(&page, row);
    }
    say(invocation, "\nfiles\n");
    json_array_foreach(json_object_get(result, "files"), i, row)
        say(invocation, "  %8s  %s\n", size_text(&arena, number(row, "size")),
            field(&page, row, "path"));
}
