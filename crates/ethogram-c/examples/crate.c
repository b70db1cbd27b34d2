// A machine from callbacks, with no text.
#include <ethogram.h>

#include <stdio.h>
#include <stdlib.h>

static void check(EthoStatus status) {
    if (status != ETHO_OK) {
        fprintf(stderr, "%s\n", etho_last_error());
        exit(EXIT_FAILURE);
    }
}

static void shout(void *sound, const EthoCall *call) {
    const EthoCallInfo *info;
    check(etho_call_info(call, &info));
    printf("%s goes %s on %s\n", info->name, (const char *)sound, info->cause->event);
}

int main(void) {
    EthoBuilder *builder;
    EthoMachines *machines;
    EthoTransition kick = {
        .size = sizeof kick, .trigger = ETHO_TRIGGER_ON, .event = "kick", .target = "Broken"};
    check(etho_builder_new("Crate", &builder));
    check(etho_builder_begin_state(builder, ETHO_STATE_NORMAL, "Whole"));
    check(etho_builder_transition(builder, &kick, ETHO_NO_CALLBACK, ETHO_NO_CALLBACK));
    check(etho_builder_end(builder));
    check(etho_builder_begin_state(builder, ETHO_STATE_FINAL, "Broken"));
    check(etho_builder_hook(builder, ETHO_HOOK_ENTER, etho_callback(shout, "crack")));
    check(etho_builder_end(builder));
    check(etho_builder_build(builder, &machines));

    EthoWorld *world;
    EthoAgent crate;
    EthoSpawnOptions options = {.size = sizeof options, .name = "the crate"};
    check(etho_world_new(NULL, &world));
    check(etho_world_spawn(world, machines, "Crate", &options, &crate));
    check(etho_agent_dispatch(world, crate, "kick", ETHO_NO_VALUES, NULL));

    etho_free(world);
    etho_free(machines);
    etho_free(builder);
}
