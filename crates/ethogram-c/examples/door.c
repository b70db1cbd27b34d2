// A first program: a machine from text, a function for its extern, an event and some ticks.
#include <ethogram.h>

#include <stdio.h>
#include <stdlib.h>

static const char *source = "extern fn has_key() -> bool\n"
                            "event pull\n"
                            "machine Door {\n"
                            "    state Shut { on pull if has_key() -> Open }\n"
                            "    state Open { after 2s -> Shut }\n"
                            "}";

static void check(EthoStatus status) {
    if (status != ETHO_OK) {
        fprintf(stderr, "%s\n", etho_last_error());
        exit(EXIT_FAILURE);
    }
}

static void has_key(void *keys, const EthoCall *call) {
    etho_call_return(call, etho_bool(*(int *)keys > 0));
}

int main(void) {
    int keys = 1;
    EthoLibrary *library;
    EthoMachines *machines;
    check(etho_library_new(&library));
    check(etho_library_add_text(library, "door.fsm", etho_bytes(source), (EthoResolver){0}));
    check(etho_library_bind_function(library, "has_key", etho_callback(has_key, &keys)));
    check(etho_library_link(library, &machines));

    EthoWorld *world;
    EthoAgent door;
    check(etho_world_new(NULL, &world));
    check(etho_world_spawn(world, machines, "Door", NULL, &door));
    check(etho_agent_send(world, door, "pull", ETHO_NO_VALUES));
    for (int second = 1; second <= 3; second++) {
        const char *state;
        check(etho_world_tick_hz(world, NULL, 1));
        check(etho_agent_state(world, door, &state));
        printf("%d s: %s\n", second, state);
    }

    etho_free(world);
    etho_free(machines);
    etho_free(library);
}
