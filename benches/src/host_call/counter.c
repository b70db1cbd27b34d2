// The host in C, which uses only the public header.
#include <ethogram.h>

#include <stdio.h>
#include <stdlib.h>

static void check(EthoStatus status) {
    if (status != ETHO_OK) {
        fprintf(stderr, "%s\n", etho_last_error());
        abort();
    }
}

static void next(void *data, const EthoCall *call) {
    (void)data;
    etho_call_return(call, etho_int(call->arguments.items[0].data.integer + 1));
}

EthoWorld *counter_new(const char *source, size_t length, uint32_t agents) {
    EthoLibrary *library;
    EthoMachines *machines;
    EthoWorld *world;
    EthoBytes text = {source, length};
    check(etho_library_new(&library));
    check(etho_library_add_text(library, "counter.fsm", text, (EthoResolver){0}));
    check(etho_library_bind_function(library, "next", etho_callback(next, NULL)));
    check(etho_library_link(library, &machines));
    check(etho_world_new(NULL, &world));
    while (agents--) {
        check(etho_world_spawn(world, machines, "Counter", NULL, NULL));
    }
    check(etho_free(machines));
    check(etho_free(library));
    return world;
}

void counter_tick(EthoWorld *world) { check(etho_world_tick_hz(world, NULL, 60)); }

uint64_t counter_checksum(EthoWorld *world) {
    uint64_t checksum;
    check(etho_world_checksum(world, &checksum));
    return checksum;
}

void counter_free(EthoWorld *world) { check(etho_free(world)); }
