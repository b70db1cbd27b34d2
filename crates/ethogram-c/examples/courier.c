// The scenario that every binding plays. examples/courier/README.md gives its steps.
#include <ethogram.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void stop(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

static void check(EthoStatus status) {
    if (status != ETHO_OK) {
        stop(etho_last_error());
    }
}

static void fare(void *data, const EthoCall *call) {
    (void)data;
    const EthoValue *given = call->arguments.items;
    etho_call_return(call, etho_float((float)given[0].data.integer * 2 + given[1].data.number));
}

static void walk(void *data, const EthoCall *call) {
    (void)data;
    if (call->phase == ETHO_PHASE_CANCEL) {
        return;
    }
    int64_t steps = call->phase == ETHO_PHASE_START ? 0 : call->memo.data.integer;
    steps += call->phase == ETHO_PHASE_POLL;
    etho_call_set_memo(call, etho_int(steps));
    if (steps < call->arguments.items[0].data.integer * 2) {
        etho_call_poll_again(call);
    } else {
        etho_call_return(call, etho_int(steps));
    }
}

static void print(void *file, const EthoRecord *record) {
    fprintf(file, "%" PRIu64 " %s %s\n", record->tick, record->name, record->description);
}

static EthoMachines *link_file(const char *path) {
    EthoLibrary *library;
    EthoMachines *machines;
    check(etho_library_new(&library));
    check(etho_library_add_file(library, path));
    check(etho_library_bind_function(library, "fare", etho_callback(fare, NULL)));
    check(etho_library_bind_action(library, "walk", etho_callback(walk, NULL)));
    check(etho_library_link(library, &machines));
    etho_free(library);
    return machines;
}

static void tick(EthoWorld *world, int times) {
    while (times--) {
        check(etho_world_tick(world, NULL, 100 * 1000 * 1000));
    }
}

// The bytes last until the next call that gives something out.
static EthoBytes first_half(const EthoMachines *machines) {
    EthoWorld *world;
    check(etho_world_new(&(EthoWorldOptions){.size = sizeof(EthoWorldOptions), .seed = 7}, &world));
    check(etho_world_set_observer(world, (EthoObserver){print, {stdout, NULL}}));

    EthoAgent ada, bo;
    EthoVar tip = {"tip", etho_float(0.5f)};
    EthoSpawnOptions options = {.size = sizeof options, .name = "ada", .vars = {&tip, 1}};
    check(etho_world_spawn(world, machines, "Courier", &options, &ada));
    options = (EthoSpawnOptions){.size = sizeof options, .name = "bo"};
    check(etho_world_spawn(world, machines, "Courier", &options, &bo));

    check(etho_agent_send(world, ada, "order",
                          ETHO_VALUES(etho_text("tea"), etho_int(3), etho_float(1.5f))));
    check(etho_agent_send(world, bo, "order",
                          ETHO_VALUES(etho_text("ink"), etho_int(1), etho_float(0.25f))));
    tick(world, 2);
    check(etho_agent_send(world, ada, "bark", ETHO_VALUES(etho_milliseconds(300))));
    tick(world, 2);

    EthoBytes save;
    check(etho_world_save(world, &save));
    etho_free(world);
    return save;
}

static void second_half(const EthoMachines *machines, EthoBytes save) {
    puts("loaded");
    EthoWorld *world;
    check(etho_world_new(NULL, &world));
    check(etho_world_load(world, save, (EthoMachinesList){&machines, 1}, NULL));
    check(etho_world_set_observer(world, (EthoObserver){print, {stdout, NULL}}));

    EthoAgent agents[2];
    size_t count;
    const EthoAgentInfo *info;
    check(etho_world_agents(world, agents, 2, &count));
    if (count != 2) {
        stop("the save is not of two couriers");
    }
    for (size_t index = 0; index < count; index++) {
        check(etho_agent_info(world, agents[index], &info));
        if (strcmp(info->name, "ada") == 0) {
            check(etho_agent_set(world, agents[index], "tip", etho_float(2)));
        }
    }
    tick(world, 8);

    for (size_t index = 0; index < count; index++) {
        EthoValue earned;
        check(etho_agent_get(world, agents[index], "earned", &earned));
        check(etho_agent_info(world, agents[index], &info));
        const char *state = info->stack.count ? info->stack.items[0] : "";
        printf("%s is %s and earned %.2f\n", info->name, state, (double)earned.data.number);
    }
    uint64_t checksum;
    check(etho_world_checksum(world, &checksum));
    printf("checksum %016" PRIx64 "\n", checksum);
    etho_free(world);
}

static EthoBytes read_file(const char *path) {
    static char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    size_t length = file ? fread(bytes, 1, sizeof bytes, file) : 0;
    if (!file || !feof(file) || fclose(file)) {
        stop("cannot read the save");
    }
    return (EthoBytes){bytes, length};
}

static void write_file(const char *path, EthoBytes bytes) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes.data, 1, bytes.length, file) != bytes.length || fclose(file)) {
        stop("cannot write the save");
    }
}

int main(int count, char **arguments) {
    bool saves = count == 4 && strcmp(arguments[2], "--save") == 0;
    bool loads = count == 4 && strcmp(arguments[2], "--load") == 0;
    if (count != 2 && !saves && !loads) {
        stop("usage: courier courier.fsm [--save FILE | --load FILE]");
    }
    EthoMachines *machines = link_file(arguments[1]);
    EthoBytes save = loads ? read_file(arguments[3]) : first_half(machines);
    if (saves) {
        write_file(arguments[3], save);
    }
    second_half(machines, save);
    etho_free(machines);
}
