/* TensileLite's StreamK: a few workgroups share out the rounds of all tiles' loops. One that ends
 * inside a tile leaves its partial sums in a workspace, and raises a flag for the tile's owner.
 *
 * Releases differ in which of these numbers they pass and which the kernel works out. */
#include "check/gemm/conventions.h"

#include <sys/param.h>

enum { LAST_KNOWN_MODE = 3 };

/* Workgroups wait for one another, so the grid must fit on any GPU at once. One that does not
 * divide the tiles makes them share some, and none may be left without a round. */
static uint32_t grid_for(uint32_t tiles, uint32_t rounds)
{
    static const uint32_t primes[] = {7, 5, 3, 2};
    for (size_t i = 0; i < COUNT_OF(primes); i++)
        if (tiles % primes[i] != 0 && primes[i] <= rounds)
            return primes[i];
    return 1;
}

static void bind_shares(Binding *binding, uint32_t tiles, uint32_t rounds_per_tile, uint32_t grid)
{
    if (!takes_argument(binding->metadata, "skTiles") &&
        !takes_argument(binding->metadata, "skGridAndTiles")) {
        BIND_U32(binding, "SKItersPerWG", howmany(tiles * rounds_per_tile, grid));
        return;
    }
    /* Each workgroup has a share of between one and two tiles, and whole tiles besides. */
    const uint32_t shared = MIN(grid + tiles % grid, tiles);
    BIND_U32(binding, "SKItersPerWG", shared * rounds_per_tile / grid);
    BIND_U32(binding, "skExtraIters", shared * rounds_per_tile % grid);
    BIND_U32(binding, "skGrid", grid);
    BIND_U32(binding, "skTiles", shared);
    BIND_U32(binding, "skGridAndTiles", grid << 16 | shared);
}

static void bind_workspace(Binding *binding, uint32_t grid)
{
    const uint32_t *const tile = binding->kernel->tile;
    const PlanBuffer workspace = {
        .size = (uint64_t)grid * tile[0] * tile[1] * binding->form.compute->size, .filler = 0xFF};
    const PlanBuffer flags = {.size = grid * sizeof(uint32_t)};
    bind_address(binding, "AddressWS", binding_add_buffer(binding, "workspace", workspace));
    bind_address(binding, "AddressFlags", binding_add_buffer(binding, "flags", flags));
    LIST_ADD(binding->scratch, &binding->required, "AddressWS");
}

static void bind(Binding *binding)
{
    const uint32_t plane = binding->tiles[0] * binding->tiles[1];
    const uint32_t tiles = plane * binding->gemm->batch;
    const uint32_t rounds_per_tile = howmany(binding->gemm->k, binding->kernel->depth);
    const uint32_t grid = grid_for(tiles, tiles * rounds_per_tile);
    if (binding_parameter(binding, "SK") > LAST_KNOWN_MODE)
        binding->refusal = "shares out its work in a way that the check does not know (SK)";
    if ((uint64_t)tiles * rounds_per_tile > INT32_MAX)
        binding->refusal = "cannot count the rounds of so many tiles";

    bind_workspace(binding, grid);
    BIND_U32(binding, "numWG", grid);
    BIND_U32(binding, "ItersPerTile", rounds_per_tile);
    BIND_U32(binding, "TotalIters", tiles * rounds_per_tile);
    bind_divisor(binding, "MagicNumberItersPerTile", "MagicShiftItersPerTile", rounds_per_tile);
    bind_divisor(binding, "MagicNumberProblemNumGroupTiles0", "MagicShiftProblemNumGroupTiles0",
                 binding->tiles[0]);
    bind_divisor(binding, "MagicNumProblemNumGroupTiles0By1", "MagicShiftProblemNumGroupTiles0By1",
                 plane);
    bind_shares(binding, tiles, rounds_per_tile, grid);
    tensilelite_convention.bind(binding);
    binding->step.grid[0] = grid;
    binding->step.grid[1] = binding->step.grid[2] = 1;
}

const Convention streamk_convention = {{"Gemm info", "ItersPerTile"}, bind};
