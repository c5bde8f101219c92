#include "codeobj/target.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *lower_case(Arena *arena, const char *text)
{
    char *const copy = arena_string(arena, text);
    for (char *letter = copy; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return copy;
}

static bool parse_feature(const char *word, Target *target, Error *error)
{
    const bool is_xnack = string_starts_with(word, "xnack");
    const char *const name = is_xnack ? "xnack" : "sramecc";
    if (!string_starts_with(word, name))
        return FAIL(error, STATUS_INVALID,
                    "unknown feature \"%s\"; there are xnack+, xnack-, sramecc+ and sramecc-",
                    word);

    const char *const sign = word + strlen(name);
    Feature *const feature = is_xnack ? &target->xnack : &target->sramecc;
    if (!string_equal(sign, "+") && !string_equal(sign, "-"))
        return FAIL(error, STATUS_INVALID, "write %s+ or %s-, or leave it out to fit both", name,
                    name);
    if (*feature != FEATURE_ANY)
        return FAIL(error, STATUS_INVALID, "%s is given twice", name);
    *feature = *sign == '+' ? FEATURE_ON : FEATURE_OFF;
    return true;
}

/* Takes any processor whose name could be one. */
static bool parse_words(Arena *arena, const char *text, Target *target, Error *error)
{
    *target = (Target){0};
    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-");
    if (length == 0 || length >= sizeof target->processor || (text[length] && text[length] != ':'))
        return FAIL(error, STATUS_INVALID,
                    "a target is one processor and its features, as in gfx950 or gfx90a:xnack-");
    memcpy(target->processor, text, length);

    const Strings features = strings_split(arena, text + length, ":");
    for (size_t i = 0; i < features.count; i++)
        if (!parse_feature(features.items[i], target, error))
            return false;
    return true;
}

static bool refuse_processor(Arena *arena, const char *name, Error *error)
{
    const char *const prefixed = arena_printf(arena, "gfx%s", name);
    const char *const near =
        processor_named(prefixed) ? prefixed : string_nearest(name, processor_names(arena));
    if (near)
        return FAIL(error, STATUS_INVALID, "unknown processor \"%s\"; did you mean \"%s\"?", name,
                    near);
    return FAIL(error, STATUS_INVALID,
                "unknown processor \"%s\"; name one as rocminfo does, such as gfx90a, gfx942 or "
                "gfx950",
                name);
}

bool target_parse(const char *text, Target *target, Error *error)
{
    AUTO(Arena) arena = {0};
    if (!parse_words(&arena, lower_case(&arena, string_trim(&arena, text)), target, error))
        return FAIL_WITHIN(error, "bad target \"%s\"", text);

    const Processor *const processor = processor_named(target->processor);
    if (!processor)
        return refuse_processor(&arena, target->processor, error);
    const bool lacks_xnack = target->xnack != FEATURE_ANY && !processor->has_xnack;
    if (lacks_xnack || (target->sramecc != FEATURE_ANY && !processor->has_sramecc))
        return FAIL(error, STATUS_INVALID, "bad target \"%s\": %s has no %s setting; leave it out",
                    text, processor->name, lacks_xnack ? "xnack" : "sramecc");
    return true;
}

bool target_parse_isa(const char *text, Target *target)
{
    AUTO(Arena) arena = {0};
    Error ignored = {0};
    const char *const dash = strstr(text, "-gfx");
    const char *const id = dash ? dash + 1 : text;
    if (!string_starts_with(id, "gfx") || !parse_words(&arena, id, target, &ignored))
        return false;
    /* A bundler that does not know the processor takes it for the triple's last field, and writes
     * an empty target after it. */
    if (string_ends_with(target->processor, "-"))
        target->processor[strlen(target->processor) - 1] = '\0';
    return true;
}

TargetText target_text(Target target)
{
    static const char *const sramecc[] = {"", ":sramecc-", ":sramecc+"};
    static const char *const xnack[] = {"", ":xnack-", ":xnack+"};
    TargetText text = {0};
    snprintf(text.id, sizeof text.id, "%s%s%s", target.processor, sramecc[target.sramecc],
             xnack[target.xnack]);
    return text;
}

bool target_equal(Target a, Target b)
{
    return string_equal(a.processor, b.processor) && a.sramecc == b.sramecc && a.xnack == b.xnack;
}

bool feature_fits(Feature code, Feature device)
{
    return code == FEATURE_ANY || device == FEATURE_ANY || code == device;
}

bool target_fits(Target code, Target device)
{
    const Processor *const known = processor_named(device.processor);
    const bool runs = string_equal(code.processor, device.processor) ||
                      (known && string_equal(code.processor, known->generic));
    return runs && feature_fits(code.sramecc, device.sramecc) &&
           feature_fits(code.xnack, device.xnack);
}
