/* A translation as a manifest's text. libyaml decides what needs quotes. */
#include "runarea/translation.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <yaml.h>

typedef yaml_emitter_t YamlEmitter;

static void YamlEmitter_cleanup(YamlEmitter *emitter)
{
    yaml_emitter_delete(emitter);
}

/* libyaml fails only for want of memory, since all our text is UTF-8. */
static int must(int result)
{
    allocated(result ? &result : NULL);
    return result;
}

static int add_scalar(yaml_document_t *document, const char *text, yaml_scalar_style_t style)
{
    return must(yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1, style));
}

static int add_text(yaml_document_t *document, const char *text)
{
    return add_scalar(document, text,
                      *text ? YAML_ANY_SCALAR_STYLE : YAML_SINGLE_QUOTED_SCALAR_STYLE);
}

static void set(yaml_document_t *document, int mapping, const char *key, int value)
{
    must(yaml_document_append_mapping_pair(document, mapping, add_text(document, key), value));
}

/* Sets nothing for NULL. */
static void set_text(yaml_document_t *document, int mapping, const char *key, const char *text)
{
    if (text)
        set(document, mapping, key, add_text(document, text));
}

static int set_mapping(yaml_document_t *document, int mapping, const char *key,
                       yaml_mapping_style_t style)
{
    const int inner = must(yaml_document_add_mapping(document, NULL, style));
    set(document, mapping, key, inner);
    return inner;
}

/* Sets nothing for an empty list. */
static void set_list(yaml_document_t *document, int mapping, const char *key, Strings texts)
{
    if (texts.count == 0)
        return;
    const int list = must(yaml_document_add_sequence(document, NULL, YAML_FLOW_SEQUENCE_STYLE));
    for (size_t i = 0; i < texts.count; i++)
        must(
            yaml_document_append_sequence_item(document, list, add_text(document, texts.items[i])));
    set(document, mapping, key, list);
}

static void set_one_or_list(yaml_document_t *document, int mapping, const char *key, Strings texts)
{
    if (texts.count == 1)
        set_text(document, mapping, key, texts.items[0]);
    else
        set_list(document, mapping, key, texts);
}

/* The output whose absolute path a C string spells, or NULL. */
static const Output *output_named_by(const Translation *translation, const char *value)
{
    const char *const start = arena_printf(translation->arena, "\"%s/", translation->mount);
    if (!string_starts_with(value, start) || !string_ends_with(value, "\""))
        return NULL;
    const char *const path = value + strlen(start);
    return map_get(&translation->by_path, arena_copy(translation->arena, path, strlen(path) - 1));
}

static void set_define(const Translation *translation, yaml_document_t *document, int defines,
                       TranslatedDefine define)
{
    if (!define.value) {
        set(document, defines, define.name, add_scalar(document, "", YAML_PLAIN_SCALAR_STYLE));
        return;
    }
    const char *const value = translation_expand(translation, define.value);
    const Output *const named = output_named_by(translation, value);
    if (named)
        set_text(document, set_mapping(document, defines, define.name, YAML_FLOW_MAPPING_STYLE),
                 "path_of", named->artifact.fixture);
    else
        set_text(document, defines, define.name, value);
}

static void set_compile(const Translation *translation, yaml_document_t *document, int recipe,
                        const Output *output)
{
    Strings flags = {0};
    for (size_t i = 0; i < output->flags.count; i++)
        LIST_ADD(translation->arena, &flags,
                 translation_expand(translation, output->flags.items[i]));

    set_one_or_list(document, recipe, "source", output->sources);
    set_list(document, recipe, "inputs", output->inputs);
    set_list(document, recipe, "flags", flags);
    if (!string_equal(output->output, output->path))
        set_text(document, recipe, "compile_as", output->output);
    if (output->defines.count == 0)
        return;
    const int defines = set_mapping(document, recipe, "defines", YAML_BLOCK_MAPPING_STYLE);
    for (size_t i = 0; i < output->defines.count; i++)
        set_define(translation, document, defines, output->defines.items[i]);
}

static void set_tensile(Arena *arena, yaml_document_t *document, int recipe,
                        const TensileRecipe *tensile)
{
    set_text(document, recipe, "library", "hipblaslt");
    set_text(document, recipe, "type", tensile->type);
    set_text(document, recipe, "transpose", tensile->transpose);
    if (tensile->chip_id)
        set_text(document, recipe, "chip_id", arena_printf(arena, "%#" PRIx32, tensile->chip_id));
    if (tensile->cu_count)
        set_text(document, recipe, "cu_count", arena_printf(arena, "%" PRIu32, tensile->cu_count));
}

static void set_fixture(const Translation *translation, yaml_document_t *document, int fixtures,
                        const Output *output)
{
    const int entry =
        set_mapping(document, fixtures, output->artifact.fixture, YAML_BLOCK_MAPPING_STYLE);
    set_text(document, entry, "path", output->path);
    set_text(document, entry, "about", output->about);
    set_text(document, entry, "publish", "false");
    if (output->artifact.published)
        set_text(document, entry, "sha256", digest_text(output->artifact.sha256).hex);
    set_one_or_list(document, entry, "target", output->targets);

    const char *const kind = fixture_kind_name(output->kind);
    if (output->kind == FIXTURE_TENSILE)
        set_tensile(translation->arena, document,
                    set_mapping(document, entry, kind, YAML_FLOW_MAPPING_STYLE), &output->tensile);
    else
        set_compile(translation, document,
                    set_mapping(document, entry, kind, YAML_BLOCK_MAPPING_STYLE), output);
}

static int append(void *text, unsigned char *data, size_t size)
{
    text_add_bytes(text, data, size);
    return 1;
}

const char *translation_manifest_text(const Translation *translation)
{
    yaml_document_t document;
    must(yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1));
    const int top = must(yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE));
    set_text(&document, top, "schema", "1");
    set_text(&document, top, "name", translation->name);
    set_text(&document, top, "mount", translation->mount);
    set_text(&document, top, "target", translation->target);
    if (translation->image)
        set_text(&document, set_mapping(&document, top, "toolchain", YAML_BLOCK_MAPPING_STYLE),
                 "image", translation->image);
    const int fixtures = set_mapping(&document, top, "fixtures", YAML_BLOCK_MAPPING_STYLE);
    for (size_t i = 0; i < translation->outputs.count; i++)
        set_fixture(translation, &document, fixtures, translation->outputs.items[i]);

    Text text = text_new(translation->arena);
    AUTO(YamlEmitter) emitter = {0};
    must(yaml_emitter_initialize(&emitter));
    yaml_emitter_set_output(&emitter, append, &text);
    yaml_emitter_set_width(&emitter, -1);
    /* This also frees the document. */
    must(yaml_emitter_dump(&emitter, &document));
    return text.data;
}
