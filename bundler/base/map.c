#include "base/map.h"

#include <string.h>

/* An AA tree. Unlike tsearch's it can live in an arena, and unlike a hash table it has no keys
 * that make it slow. */
typedef struct MapNode {
    struct MapNode *left;
    struct MapNode *right;
    const char *key;
    void *value;
    unsigned level;
} MapNode;

static const MapNode *find(const MapNode *node, const char *key)
{
    while (node) {
        const int order = strcmp(key, node->key);
        if (order == 0)
            break;
        node = order < 0 ? node->left : node->right;
    }
    return node;
}

static MapNode *skew(MapNode *node)
{
    MapNode *const left = node->left;
    if (!left || left->level != node->level)
        return node;
    node->left = left->right;
    left->right = node;
    return left;
}

static MapNode *split(MapNode *node)
{
    MapNode *const right = node->right;
    if (!right || !right->right || right->right->level != node->level)
        return node;
    node->right = right->left;
    right->left = node;
    right->level++;
    return right;
}

static MapNode *insert(MapNode *node, MapNode *leaf)
{
    if (!node)
        return leaf;
    MapNode **const side = strcmp(leaf->key, node->key) < 0 ? &node->left : &node->right;
    *side = insert(*side, leaf);
    return split(skew(node));
}

void *map_get(const Map *map, const char *key)
{
    const MapNode *const node = find(map->root, key);
    return node ? node->value : NULL;
}

bool map_has(const Map *map, const char *key)
{
    return find(map->root, key) != NULL;
}

bool map_add(Arena *arena, Map *map, const char *key, void *value)
{
    if (map_has(map, key))
        return false;
    MapNode *const leaf = ARENA_NEW(arena, MapNode, 1);
    *leaf = (MapNode){.key = key, .value = value};
    map->root = insert(map->root, leaf);
    return true;
}
