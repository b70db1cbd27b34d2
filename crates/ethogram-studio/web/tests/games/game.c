// Runs the machine Counter of the text that it is given, until it is killed.
#include <ethogram.h>

#include <stdio.h>
#include <unistd.h>

int main(int count, char **arguments) {
    EthoLibrary *library;
    EthoMachines *machines;
    EthoWorld *world;
    EthoAgent agent;
    const char *address;
    if (count != 2 || etho_library_new(&library) ||
        etho_library_add_text(library, "counter.fsm", etho_bytes(arguments[1]),
                              (EthoResolver){0}) ||
        etho_library_link(library, &machines) || etho_world_new(NULL, &world) ||
        etho_world_spawn(world, machines, "Counter", NULL, &agent) ||
        etho_world_listen(world, 0, &address)) {
        fprintf(stderr, "%s\n", etho_last_error());
        return 1;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts(address);
    for (bool was_paused = false, is_paused = false;; was_paused = is_paused) {
        etho_world_tick_hz(world, NULL, 60);
        etho_world_is_paused_by_studio(world, &is_paused);
        if (is_paused != was_paused) {
            puts(is_paused ? "paused" : "going");
        }
        usleep(16000);
    }
}
