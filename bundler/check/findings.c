#include "check/findings.h"

#include "base/quote.h"
#include "base/text.h"

static const char *copy_text(Arena *arena, const char *text)
{
    return text ? arena_string(arena, quote_utf8(arena, text)) : NULL;
}

Findings findings_copy(Arena *arena, Findings findings)
{
    Findings copies = {.omitted = findings.omitted};
    for (size_t i = 0; i < findings.listed.count; i++) {
        Finding copy = findings.listed.items[i];
        copy.kernel = copy_text(arena, copy.kernel);
        copy.message = copy_text(arena, copy.message);
        for (size_t j = 0; j < COUNT_OF(copy.sites); j++)
            copy.sites[j] = (FindingSite){copy_text(arena, copy.sites[j].instruction),
                                          copy_text(arena, copy.sites[j].source)};
        LIST_ADD(arena, &copies.listed, copy);
    }
    return copies;
}

size_t findings_of_kind(Findings findings, FindingKind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < findings.listed.count; i++)
        count += findings.listed.items[i].kind == kind;
    return count;
}

const char *finding_title(Arena *arena, const Finding *finding)
{
    Text title = text_new(arena);
    text_add(&title, finding_kind_name(finding->kind));
    if (finding->kernel)
        text_printf(&title, " in %s", finding->kernel);
    if (finding->count > 1)
        text_printf(&title, ", %s", count_text(arena, finding->count, "time"));
    return title.data;
}

const char *finding_site_text(Arena *arena, FindingSite site)
{
    return site.source ? arena_printf(arena, "%s: %s", site.source, site.instruction)
                       : site.instruction;
}

const char *omitted_findings_text(Arena *arena, uint64_t count)
{
    return arena_printf(arena, "and %s", count_text(arena, count, "more finding"));
}

Strings findings_lines(Arena *arena, Findings findings)
{
    Strings lines = {0};
    for (size_t i = 0; i < findings.listed.count; i++) {
        const Finding *const finding = &findings.listed.items[i];
        LIST_ADD(arena, &lines,
                 arena_printf(arena, "%s: %s", finding_title(arena, finding), finding->message));
        for (size_t j = 0; j < COUNT_OF(finding->sites); j++)
            LIST_ADD(arena, &lines,
                     arena_printf(arena, "    %s", finding_site_text(arena, finding->sites[j])));
    }
    if (findings.omitted > 0)
        LIST_ADD(arena, &lines, omitted_findings_text(arena, findings.omitted));
    return lines;
}
