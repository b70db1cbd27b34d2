// A frozen client: later releases must compile it unedited and print expected.txt, and so must
// their library when it is compiled against the first release's header, in include/.
#include <ethogram.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(EthoStatus status) {
    if (status != ETHO_OK) {
        fprintf(stderr, "%s\n", etho_last_error());
        exit(EXIT_FAILURE);
    }
}

static void tell(const char *what, EthoStatus status) {
    printf("%s: status %" PRIu32 "\n", what, status);
}

static void print_value(EthoValue value) {
    const float *vector = value.data.vector;
    switch (value.kind) {
    case ETHO_TYPE_BOOL: printf(" %s", value.data.boolean ? "true" : "false"); break;
    case ETHO_TYPE_INT: printf(" %" PRId64, value.data.integer); break;
    case ETHO_TYPE_FLOAT: printf(" %g", value.data.number); break;
    case ETHO_TYPE_DURATION: printf(" %" PRId64 "ns", value.data.nanoseconds); break;
    case ETHO_TYPE_VEC2: printf(" %g,%g", vector[0], vector[1]); break;
    case ETHO_TYPE_VEC3: printf(" %g,%g,%g", vector[0], vector[1], vector[2]); break;
    case ETHO_TYPE_TEXT: printf(" %.*s", (int)value.data.text.length, value.data.text.data); break;
    case ETHO_TYPE_AGENT: printf(" %s", value.data.agent ? "someone" : "none"); break;
    default: printf(" nothing");
    }
}

static void print_name(const char *before, const char *name) {
    if (name) {
        printf(" %s%s", before, name);
    }
}

static void print_record(void *data, const EthoRecord *record) {
    (void)data;
    printf("%" PRIu64 " %" PRId64 "ms %s/%" PRIu64 " %s", record->tick, record->time / 1000000,
           record->name, record->key, record->kind);
    print_name("", record->state);
    print_name("", record->event);
    print_name("", record->action);
    print_name("", strcmp(record->kind, "log") == 0 ? record->text : NULL);
    for (size_t index = 0; index < record->values.count; index++) {
        print_value(record->values.items[index]);
    }
    if (record->cause) {
        print_name("by ", record->cause->operation);
        print_name("from ", record->cause->from);
        print_name("to ", record->cause->to);
        print_name("on ", record->cause->event);
    }
    puts(record->is_replay ? " again" : "");
}

static const EthoObserver printer = {print_record, {NULL, NULL}};

static void print_agent(EthoWorld *world, EthoAgent agent) {
    EthoAgentStatus status;
    const EthoAgentInfo *info;
    check(etho_agent_status(world, agent, &status));
    check(etho_agent_info(world, agent, &info));
    printf("%s/%" PRIu64 " of %s in %s at %" PRId64 "ms: status %" PRIu32, info->name, info->key,
           info->machine, info->group, info->now / 1000000, status);
    for (size_t index = 0; index < info->active.count; index++) {
        print_name("active ", info->active.items[index]);
    }
    for (size_t index = 0; index < info->stack.count; index++) {
        print_name("stacked ", info->stack.items[index]);
    }
    for (size_t index = 0; index < info->actions.count; index++) {
        print_name("awaits ", info->actions.items[index]->name);
    }
    puts(info->fault ? " faulted" : "");
}

static void print_variable(EthoWorld *world, EthoAgent agent, const char *name) {
    EthoValue value;
    check(etho_agent_get(world, agent, name, &value));
    printf("%s =", name);
    print_value(value);
    puts("");
}

static void dispatch(EthoWorld *world, EthoAgent agent, const char *event, EthoValues payload) {
    EthoDelivery delivery;
    check(etho_agent_dispatch(world, agent, event, payload, &delivery));
    printf("%s: delivery %" PRIu32 "\n", event, delivery);
}

static void tick(EthoWorld *world, int times) {
    while (times--) {
        check(etho_world_tick_hz(world, NULL, 10));
    }
}

static void toll(void *data, const EthoCall *call) {
    const EthoValue *given = call->arguments.items;
    float per_wheel = *(float *)data;
    check(etho_call_return(call,
                           etho_float(per_wheel * given[0].data.integer + given[1].data.number)));
}

static void crank(void *data, const EthoCall *call) {
    (void)data;
    int64_t turns = call->memo.kind == ETHO_TYPE_INT ? call->memo.data.integer : 0;
    printf("crank: phase %" PRIu32 " after %" PRId64 "\n", call->phase, turns);
    if (call->phase == ETHO_PHASE_CANCEL) {
        return;
    }
    turns += call->phase == ETHO_PHASE_POLL;
    check(etho_call_set_memo(call, etho_int(turns)));
    check(turns < call->arguments.items[0].data.integer ? etho_call_poll_again(call)
                                                        : etho_call_return(call, etho_int(turns)));
}

static void ask(void *data, const EthoCall *call) {
    (void)data;
    *(EthoTicket *)call->host = call->ticket;
    check(etho_call_finish_later(call));
}

static void say(void *text, const EthoCall *call) { check(etho_call_log(call, text)); }

static void destroyed(void *data) { printf("destroyed %g\n", *(float *)data); }

static void resolve(void *data, const EthoImport *wanted, EthoSource *found) {
    (void)data;
    printf("%s imports %s, module %d\n", wanted->importer, wanted->name, wanted->is_module);
    found->name = "sizes.fsm";
    found->text = etho_bytes("const SIZE = 3");
}

static EthoMachines *read_keeper(const char *path) {
    static float per_wheel = 2;
    EthoLibrary *library;
    EthoMachines *machines;
    check(etho_library_new(&library));
    tell("no file", etho_library_add_file(library, "no such file.fsm"));
    tell("bad text",
         etho_library_add_text(library, "bad", etho_bytes("machine"), (EthoResolver){0}));
    check(etho_library_add_file(library, path));
    check(etho_library_add_text(library, "more", etho_bytes("import sizes\nshared size = SIZE"),
                                (EthoResolver){resolve, {NULL, NULL}}));
    tell("unbound", etho_library_link(library, &machines));
    check(
        etho_library_bind_function(library, "toll", (EthoCallback){toll, {&per_wheel, destroyed}}));
    check(etho_library_bind_action(library, "crank", etho_callback(crank, NULL)));
    check(etho_library_bind_action(library, "ask", etho_callback(ask, NULL)));
    check(etho_library_hook(library, ETHO_HOOK_DESPAWN, etho_callback(say, "farewell")));
    check(etho_library_link(library, &machines));
    check(etho_free(library));
    return machines;
}

static EthoMachines *without_hiding(const EthoMachines *machines) {
    EthoBuilder *builder;
    EthoMachines *edited;
    check(etho_builder_edit(machines, "Keeper", &builder));
    check(etho_builder_remove_state(builder, "Hiding"));
    check(etho_builder_begin_edit(builder, "Waiting"));
    check(etho_builder_hook(builder, ETHO_HOOK_EXIT, etho_callback(say, "edited")));
    check(etho_builder_end(builder));
    check(etho_builder_build(builder, &edited));
    check(etho_free(builder));
    return edited;
}

static void from_text(const char *path) {
    const EthoMachines *machines = read_keeper(path);
    EthoTicket ticket = {{0}};
    EthoWorldOptions made = {.size = sizeof made, .seed = 7, .host = &ticket};
    EthoVar post = {"post", etho_vec2(1, 2)};
    EthoSpawnOptions options = {
        .size = sizeof options, .name = "ada", .group = "gates", .vars = {&post, 1}, .key = 9};
    EthoWorld *world, *later;
    EthoAgent ada;
    check(etho_world_new(&made, &world));
    check(etho_world_set_observer(world, printer));
    check(etho_world_spawn(world, machines, "Keeper", &options, &ada));
    check(etho_world_set_shared(world, "tariff", etho_float(1.5f)));
    check(etho_agent_send(world, ada, "cart", ETHO_VALUES(etho_int(4), etho_float(0.5f))));
    tick(world, 1);
    dispatch(world, ada, "cart", ETHO_VALUES(etho_int(2), etho_float(1)));
    dispatch(world, ada, "calm", ETHO_NO_VALUES);
    tell("blocked", etho_agent_goto(world, ada, "Asleep", NULL));
    tell("misspelt", etho_agent_goto(world, ada, "Aslep", NULL));
    tell("mistyped", etho_agent_set(world, ada, "carts", etho_text("two")));
    tell("null", etho_agent_send(world, ada, NULL, ETHO_NO_VALUES));

    EthoSnapshot *snapshot;
    uint64_t before, after;
    check(etho_world_snapshot(world, &snapshot));
    check(etho_world_snapshot_into(world, snapshot));
    check(etho_world_checksum(world, &before));
    check(etho_world_broadcast(world, "alarm", ETHO_NO_VALUES));
    check(etho_world_tick(world, "gates", 100000000));
    print_agent(world, ada);
    check(etho_world_restore(world, snapshot));
    check(etho_world_checksum(world, &after));
    printf("restored %d\n", before == after);
    check(etho_free(snapshot));
    tick(world, 1);

    EthoBytes save;
    const EthoMigration *migration;
    EthoMachinesList list = {&machines, 1};
    size_t count;
    check(etho_world_new(&made, &later));
    tell("no save", etho_world_load(later, etho_bytes("hello"), list, NULL));
    check(etho_world_save(world, &save));
    check(etho_world_load(later, save, list, &migration));
    printf("loaded with %zu adjustments\n", migration->adjustment_count);
    check(etho_free(world));
    tell("freed", etho_world_tick_hz(world, NULL, 10));
    check(etho_world_set_observer(later, printer));
    check(etho_world_agents(later, &ada, 1, &count));
    tick(later, 1);
    print_agent(later, ada);
    for (int time = 0; time < 2; time++) {
        bool was_pending;
        check(etho_world_finish(later, ticket, etho_bool(true), &was_pending));
        printf("was pending %d\n", was_pending);
    }
    tick(later, 3);
    print_variable(later, ada, "takings");
    print_variable(later, ada, "carts");
    print_variable(later, ada, "post");

    const EthoMachines *edited = without_hiding(machines);
    check(etho_agent_force(later, ada, "Hiding", NULL));
    check(etho_world_reload(later, (EthoMachinesList){&edited, 1}, &migration));
    printf("reloaded, adjusted %d\n", migration->adjustment_count > 0);

    EthoFaults faults;
    check(etho_agent_send(later, ada, "share", ETHO_VALUES(etho_int(0))));
    tell("divided by zero", etho_world_tick_hz(later, NULL, 10));
    check(etho_world_faults(later, &faults));
    printf("%zu fault, of ada %d\n", faults.count, faults.items[0]->agent == ada);
    print_agent(later, ada);
    check(etho_agent_reset(later, ada));
    check(etho_agent_despawn(later, ada));
    tell("despawned", etho_agent_pop(later, ada));
    check(etho_free(later));
    check(etho_free(edited));
    check(etho_free(machines));
}

static void is_loud(void *data, const EthoCall *call) {
    (void)data;
    check(etho_call_return(call, etho_bool(call->arguments.items[0].data.number > 1)));
}

static void has_barks(void *data, const EthoCall *call) {
    EthoValue barks;
    (void)data;
    check(etho_call_get(call, "barks", &barks));
    check(etho_call_return(call, etho_bool(barks.data.integer > 0)));
}

static void bark(void *data, const EthoCall *call) {
    EthoValue barks;
    int64_t roll;
    const EthoCallInfo *info;
    (void)data;
    check(etho_call_get(call, "barks", &barks));
    check(etho_call_set(call, "barks", etho_int(barks.data.integer - 1)));
    check(etho_call_random_int(call, 1, 1000, &roll));
    check(etho_call_info(call, &info));
    printf("%s of %s rolls %" PRId64 " in %s, tick %" PRIu64 ", %" PRId64 "ms of %" PRId64 "ms\n",
           info->name, info->machine, roll, info->state, info->tick, info->elapsed / 1000000,
           info->now / 1000000);
}

static void remind(void *data, const EthoCall *call) {
    (void)data;
    check(etho_call_send_after(call, etho_int(1), call->agent, "kick", ETHO_NO_VALUES));
}

static void yelp(void *data, const EthoCall *call) {
    (void)data;
    check(etho_call_fault(call, "yelp"));
}

static EthoMachines *build_dog(void) {
    EthoBuilder *it;
    EthoMachines *machines;
    const EthoType loudness = ETHO_TYPE_FLOAT;
    EthoTransition noise = {.size = sizeof noise,
                            .trigger = ETHO_TRIGGER_ON,
                            .event = "noise",
                            .change = ETHO_CHANGE_PUSH,
                            .target = "Barking",
                            .urgent = 1};
    EthoTransition done = {.size = sizeof done, .event = "FINISHED", .change = ETHO_CHANGE_POP};
    EthoTransition old = {
        .size = sizeof old, .trigger = ETHO_TRIGGER_AFTER, .time = etho_int(50), .target = "Gone"};
    check(etho_builder_new("Dog", &it));
    check(etho_builder_group(it, "yard"));
    check(etho_builder_event(it, "noise", &loudness, 1));
    check(etho_builder_var(it, "barks", etho_int(2)));
    check(etho_builder_var(it, "nap", etho_milliseconds(1500)));
    check(etho_builder_var(it, "bowl", etho_vec3(1, 2, 3)));
    check(etho_builder_var(it, "owner", etho_agent(0)));
    check(etho_builder_begin_state(it, ETHO_STATE_NORMAL, "Dozing"));
    check(etho_builder_hook(it, ETHO_HOOK_PAUSE, etho_callback(say, "wakes")));
    check(etho_builder_hook(it, ETHO_HOOK_RESUME, etho_callback(remind, NULL)));
    check(etho_builder_observe(it, "kick", etho_callback(yelp, NULL)));
    check(etho_builder_transition(it, &noise, etho_callback(is_loud, NULL),
                                  etho_callback(say, "ears")));
    check(etho_builder_transition(it, &old, ETHO_NO_CALLBACK, ETHO_NO_CALLBACK));
    check(etho_builder_end(it));
    check(etho_builder_begin_state(it, ETHO_STATE_NORMAL, "Barking"));
    check(etho_builder_transition(it, &done, ETHO_NO_CALLBACK, ETHO_NO_CALLBACK));
    check(etho_builder_begin_label(it, NULL));
    check(etho_builder_begin_while(it, etho_callback(has_barks, NULL)));
    check(etho_builder_begin_block(it, ETHO_BLOCK_RACE));
    check(etho_builder_wait(it, etho_milliseconds(200)));
    check(etho_builder_wait_for(it, "hush", ETHO_NO_CALLBACK));
    check(etho_builder_end(it));
    check(etho_builder_then(it, etho_callback(bark, NULL)));
    check(etho_builder_end(it));
    check(etho_builder_end(it));
    check(etho_builder_end(it));
    check(etho_builder_begin_state(it, ETHO_STATE_FINAL, "Gone"));
    check(etho_builder_end(it));
    tell("no scope", etho_builder_end(it));
    check(etho_builder_build(it, &machines));
    check(etho_free(it));
    return machines;
}

static void from_callbacks(void) {
    EthoMachines *machines = build_dog();
    EthoSpawnOptions options = {.size = sizeof options, .name = "rex", .keep_history = 1};
    EthoWorld *world;
    EthoAgent rex;
    EthoFaults faults;
    check(etho_world_new(NULL, &world));
    check(etho_world_spawn(world, machines, "Dog", &options, &rex));
    print_variable(world, rex, "nap");
    print_variable(world, rex, "bowl");
    print_variable(world, rex, "owner");
    dispatch(world, rex, "noise", ETHO_VALUES(etho_float(0.5f)));
    dispatch(world, rex, "noise", ETHO_VALUES(etho_float(2)));
    tick(world, 2);
    dispatch(world, rex, "hush", ETHO_NO_VALUES);
    tell("kicked", etho_world_tick_hz(world, NULL, 10));
    check(etho_world_faults(world, &faults));
    printf("%s in %s\n", faults.items[0]->message, faults.items[0]->state);
    check(etho_agent_reset(world, rex));
    check(etho_agent_clear_stack(world, rex));
    check(etho_agent_push(world, rex, "Gone", NULL));
    check(etho_agent_history(world, rex, printer));
    print_agent(world, rex);
    check(etho_free(world));
    check(etho_free(machines));
}

int main(int count, char **arguments) {
    from_text(count > 1 ? arguments[1] : "keeper.fsm");
    from_callbacks();
}
