// The C API when it is used wrongly, and who owns what. wrapper.cpp covers using it well.
#include <ethogram.h>

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

static int failures;

static void expect(bool holds, const char *what, int line) {
    if (!holds) {
        failures++;
        fprintf(stderr, "abi.c:%d: %s\n    last error: %s\n", line, what, etho_last_error());
    }
}
#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == ETHO_OK)
#define FAILS(call, status, words) EXPECT((call) == status && strstr(etho_last_error(), words))

static const char *source = "extern fn poke() -> int\n"
                            "event go\n"
                            "event hit(damage: float)\n"
                            "machine M {\n"
                            "    var count = 0\n"
                            "    var word = \"go\"\n"
                            "    state A { on go { count = poke() } }\n"
                            "}";

typedef struct {
    EthoMachines *machines;
    EthoWorld *world;
    EthoAgent agent;
    const EthoCall *kept;
} Rig;

// One agent, whose event `go` calls `poke` with the rig.
static void open_rig(Rig *rig, void (*poke)(void *, const EthoCall *)) {
    EthoLibrary *library;
    OK(etho_library_new(&library));
    OK(etho_library_add_text(library, "m.fsm", etho_bytes(source), (EthoResolver){0}));
    OK(etho_library_bind_function(library, "poke", etho_callback(poke, rig)));
    OK(etho_library_link(library, &rig->machines));
    OK(etho_free(library));
    OK(etho_world_new(NULL, &rig->world));
    OK(etho_world_spawn(rig->world, rig->machines, "M", NULL, &rig->agent));
}

static void close_rig(Rig *rig) {
    OK(etho_free(rig->machines));
    OK(etho_free(rig->world));
}

static EthoStatus go(Rig *rig) {
    return etho_agent_dispatch(rig->world, rig->agent, "go", ETHO_NO_VALUES, NULL);
}

static void keep_the_call(void *rig, const EthoCall *call) {
    ((Rig *)rig)->kept = call;
    OK(etho_call_return(call, etho_int(1)));
}

static void null_pointers(void) {
    Rig rig;
    EthoValue value;
    size_t count;
    open_rig(&rig, keep_the_call);
    FAILS(etho_world_tick(NULL, NULL, 1), ETHO_ERROR_NULL, "the world is null");
    FAILS(etho_world_new(NULL, NULL), ETHO_ERROR_NULL, "new handle");
    FAILS(etho_world_spawn(rig.world, NULL, "M", NULL, NULL), ETHO_ERROR_NULL, "machines");
    FAILS(etho_agent_get(rig.world, rig.agent, NULL, &value), ETHO_ERROR_NULL, "the variable");
    FAILS(etho_agent_get(rig.world, rig.agent, "count", NULL), ETHO_ERROR_NULL, "`value`");
    FAILS(etho_agent_send(rig.world, rig.agent, "hit", ((EthoValues){NULL, 1})), ETHO_ERROR_NULL,
          "values");
    FAILS(etho_world_agents(rig.world, NULL, 1, &count), ETHO_ERROR_NULL, "`agents`");
    FAILS(etho_call_pop(NULL), ETHO_ERROR_NULL, "the call");
    OK(etho_free(NULL));
    close_rig(&rig);
}

static void stale_handles(void) {
    Rig rig;
    EthoAgentStatus status;
    open_rig(&rig, keep_the_call);
    OK(go(&rig));
    FAILS(etho_call_pop(rig.kept), ETHO_ERROR_STALE, "callback");
    OK(etho_agent_despawn(rig.world, rig.agent));
    FAILS(go(&rig), ETHO_ERROR_STALE, "despawned");
    FAILS(etho_agent_pop(rig.world, 0), ETHO_ERROR_STALE, "no agent");
    FAILS(etho_agent_pop(rig.world, UINT64_MAX), ETHO_ERROR_STALE, "despawned");
    EXPECT(etho_agent_status(rig.world, rig.agent, &status) == ETHO_OK &&
           status == ETHO_AGENT_DESPAWNED);
    close_rig(&rig);
    FAILS(etho_world_tick(rig.world, NULL, 1), ETHO_ERROR_STALE, "the world has been freed");
    FAILS(etho_free(rig.world), ETHO_ERROR_STALE, "freed");
}

static void return_a_text(void *rig, const EthoCall *call) {
    (void)rig;
    FAILS(etho_call_poll_again(call), ETHO_ERROR_INVALID, "only for an action");
    OK(etho_call_return(call, etho_text("one")));
}

static void set_a_text(void *rig, const EthoCall *call) {
    (void)rig;
    FAILS(etho_call_set(call, "count", etho_text("one")), ETHO_ERROR_WRONG_TYPE, "count");
}

static void wrong_types_and_names(void) {
    Rig rig;
    open_rig(&rig, return_a_text);
    EthoWorld *world = rig.world;
    FAILS(etho_world_tick((EthoWorld *)rig.machines, NULL, 1), ETHO_ERROR_WRONG_TYPE, "no world");
    FAILS(etho_agent_set(world, rig.agent, "count", etho_bool(true)), ETHO_ERROR_WRONG_TYPE,
          "count");
    FAILS(etho_agent_set(world, rig.agent, "count", etho_zero(99)), ETHO_ERROR_WRONG_TYPE, "99");
    FAILS(etho_agent_send(world, rig.agent, "hit", ETHO_VALUES(etho_text("x"))),
          ETHO_ERROR_WRONG_TYPE, "hit");
    FAILS(etho_agent_set(world, rig.agent, "cuont", etho_int(1)), ETHO_ERROR_UNKNOWN_NAME,
          "`count`");
    FAILS(etho_agent_set(world, rig.agent, "word", etho_text("\xe9")), ETHO_ERROR_INVALID, "UTF-8");
    FAILS(etho_world_tick(world, NULL, -1), ETHO_ERROR_INVALID, "negative");
    FAILS(etho_world_load(world, etho_bytes("hello"), (EthoMachinesList){0}, NULL),
          ETHO_ERROR_BAD_SAVE, "not");
    FAILS(go(&rig), ETHO_ERROR_FAULT, "the result of `poke`");
    close_rig(&rig);

    open_rig(&rig, set_a_text);
    FAILS(go(&rig), ETHO_ERROR_FAULT, "m.fsm:7");
    close_rig(&rig);
}

static void tick_again(void *rig, const EthoCall *call) {
    FAILS(etho_world_tick(((Rig *)rig)->world, NULL, 1), ETHO_ERROR_BUSY, "another call");
    OK(etho_call_return(call, etho_int(5)));
}

static void free_everything(void *rig, const EthoCall *call) {
    close_rig(rig);
    OK(etho_call_return(call, etho_int(5)));
}

static void calls_from_a_callback(void) {
    Rig rig;
    EthoValue count;
    open_rig(&rig, tick_again);
    OK(etho_agent_send(rig.world, rig.agent, "go", ETHO_NO_VALUES));
    OK(etho_world_tick(rig.world, NULL, 1));
    OK(etho_agent_get(rig.world, rig.agent, "count", &count));
    EXPECT(count.kind == ETHO_TYPE_INT && count.data.integer == 5);
    close_rig(&rig);

    open_rig(&rig, free_everything);
    OK(go(&rig));
    FAILS(go(&rig), ETHO_ERROR_STALE, "freed");
}

static void ask_for_text(void *rig, const EthoCall *call) {
    (void)rig;
    const EthoCallInfo *info;
    EXPECT(etho_call_info(call, &info) == ETHO_OK && strcmp(info->event, "go") == 0);
    OK(etho_call_return(call, etho_int(1)));
}

static void given_text_outlasts_the_calls_of_callbacks(void) {
    Rig rig;
    EthoValue word;
    open_rig(&rig, ask_for_text);
    OK(etho_agent_get(rig.world, rig.agent, "word", &word));
    OK(etho_agent_dispatch(rig.world, rig.agent, word.data.text.data, ETHO_NO_VALUES, NULL));
    EXPECT(strcmp(word.data.text.data, "go") == 0 && word.data.text.length == 2);
    close_rig(&rig);
}

static void sized_structs(void) {
    struct {
        EthoWorldOptions known;
        uint64_t newer;
    } options = {{0}, 0};
    EthoWorld *world;
    FAILS(etho_world_new(&options.known, &world), ETHO_ERROR_INVALID, "sizeof");
    options.known.size = sizeof options;
    OK(etho_world_new(&options.known, &world));
    OK(etho_free(world));
    options.newer = 1;
    FAILS(etho_world_new(&options.known, &world), ETHO_ERROR_INVALID, "newer release");
}

static void count_one(void *counter) { ++*(int *)counter; }

static void do_nothing(void *data, const EthoCall *call) { (void)data, (void)call; }

static void user_data_is_destroyed_once(void) {
    int destroyed = 0;
    EthoCallback counted = {do_nothing, {&destroyed, count_one}};
    FAILS(etho_builder_hook(NULL, ETHO_HOOK_ENTER, counted), ETHO_ERROR_NULL, "builder");
    EXPECT(destroyed == 1);

    EthoBuilder *builder;
    EthoMachines *machines;
    EthoWorld *world;
    OK(etho_builder_new("M", &builder));
    FAILS(etho_builder_transition(builder, NULL, counted, counted), ETHO_ERROR_NULL, "transition");
    EXPECT(destroyed == 3);
    OK(etho_builder_hook(builder, ETHO_HOOK_UPDATE, counted));
    OK(etho_builder_build(builder, &machines));
    OK(etho_world_new(NULL, &world));
    OK(etho_world_spawn(world, machines, "M", NULL, NULL));
    OK(etho_free(builder));
    OK(etho_free(machines));
    OK(etho_world_tick(world, NULL, 1));
    EXPECT(destroyed == 3);
    OK(etho_free(world));
    EXPECT(destroyed == 4);
}

static void builder_mistakes(void) {
    EthoBuilder *builder;
    EthoMachines *machines;
    EthoTransition kick = {.size = sizeof kick, .trigger = ETHO_TRIGGER_ON, .target = "Broken"};
    OK(etho_builder_new("Door", &builder));
    FAILS(etho_builder_end(builder), ETHO_ERROR_INVALID, "no scope");
    FAILS(etho_builder_wait(builder, etho_int(1)), ETHO_ERROR_INVALID, "no label");
    FAILS(etho_builder_begin_state(builder, 99, "Shut"), ETHO_ERROR_INVALID, "99");
    OK(etho_builder_begin_state(builder, ETHO_STATE_NORMAL, "Shut"));
    FAILS(etho_builder_rate(builder, 2), ETHO_ERROR_INVALID, "for the machine");
    FAILS(etho_builder_transition(builder, &kick, ETHO_NO_CALLBACK, ETHO_NO_CALLBACK),
          ETHO_ERROR_INVALID, "`event`");
    kick.event = "kick";
    OK(etho_builder_transition(builder, &kick, ETHO_NO_CALLBACK, ETHO_NO_CALLBACK));
    FAILS(etho_builder_build(builder, &machines), ETHO_ERROR_INVALID, "still open");
    OK(etho_builder_end(builder));
    FAILS(etho_builder_build(builder, &machines), ETHO_ERROR_DEFINITION,
          "<calls that built Door>:7");
    FAILS(etho_builder_keep_time(builder), ETHO_ERROR_INVALID, "has been built");
    OK(etho_free(builder));

    EthoStatus status;
    OK(etho_builder_new("Deep", &builder));
    while ((status = etho_builder_begin_state(builder, ETHO_STATE_NORMAL, "S")) == ETHO_OK) {
    }
    FAILS(status, ETHO_ERROR_LIMIT, "scopes");
    OK(etho_free(builder));
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

// It writes in the working directory.
static void files_and_imports(void) {
    write_file("main.fsm", "\xef\xbb\xbfimport \"part.fsm\"\r\nimport \"./part.fsm\"\r\n"
                           "machine M { var size = SIZE }\r\n");
    write_file("part.fsm", "import \"main.fsm\"\nconst SIZE = 3");
    write_file("latin.fsm", "\n// caf\xe9");
    write_file("broken.fsm", "import \"missing.fsm\"");
    EthoLibrary *library;
    EthoMachines *machines;
    OK(etho_library_new(&library));
    FAILS(etho_library_add_file(library, "missing.fsm"), ETHO_ERROR_FILE, "missing.fsm");
    FAILS(etho_library_add_file(library, "latin.fsm"), ETHO_ERROR_FILE, "line 2");
    FAILS(etho_library_add_file(library, "broken.fsm"), ETHO_ERROR_DEFINITION, "broken.fsm:1");
    OK(etho_library_add_file(library, "main.fsm"));
    EthoBytes wide = {"\xff\xfe"
                      "e\0v\0e\0n\0t\0 \0x\0",
                      16};
    OK(etho_library_add_text(library, "wide.fsm", wide, (EthoResolver){0}));
    OK(etho_library_link(library, &machines));
    OK(etho_free(machines));
    OK(etho_library_add_text(library, "b", etho_bytes("extern fn f(); machine B { enter { f() } }"),
                             (EthoResolver){0}));
    FAILS(etho_library_link(library, &machines), ETHO_ERROR_DEFINITION, "`f` is not bound");
    OK(etho_free(library));
}

// The bits of 1 / 3 and of a tiny product, as a machine computes them in a tick.
static uint64_t sums(void) {
    const char *text = "machine M { var third = 1.0; var tiny = 1e-30\n"
                       "    update { third /= 3.0; tiny *= 1e-10 } }";
    EthoLibrary *library;
    EthoMachines *machines;
    EthoWorld *world;
    EthoAgent agent;
    EthoValue third, tiny;
    OK(etho_library_new(&library));
    OK(etho_library_add_text(library, "m.fsm", etho_bytes(text), (EthoResolver){0}));
    OK(etho_library_link(library, &machines));
    OK(etho_world_new(NULL, &world));
    OK(etho_world_spawn(world, machines, "M", NULL, &agent));
    OK(etho_world_tick_hz(world, NULL, 60));
    OK(etho_agent_get(world, agent, "third", &third));
    OK(etho_agent_get(world, agent, "tiny", &tiny));
    etho_free(world), etho_free(machines), etho_free(library);
    uint32_t bits[2];
    memcpy(&bits[0], &third.data.number, 4);
    memcpy(&bits[1], &tiny.data.number, 4);
    return (uint64_t)bits[0] << 32 | bits[1];
}

static void the_hosts_float_mode_changes_nothing_and_is_kept(void) {
    fenv_t usual;
    fegetenv(&usual);
    fesetround(FE_TOWARDZERO);
#ifdef __aarch64__
    // It also flushes tiny numbers to zero.
    __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1 << 24);
#endif
    EXPECT(sums() == 0x3eaaaaab000116c2 && fegetround() == FE_TOWARDZERO);
    fesetenv(&usual);
}

static void count_frame(void *frames, const void *input) { *(int *)frames += input != NULL; }

static void sync_test_mistakes(void) {
    EthoSyncTest *test;
    EthoWorld *world;
    int frames = 0;
    EthoFrame frame = {count_frame, {&frames, NULL}};
    OK(etho_world_new(NULL, &world));
    FAILS(etho_sync_test_new(1, SIZE_MAX, &test), ETHO_ERROR_INVALID, "bytes");
    OK(etho_sync_test_new(1, 4, &test));
    FAILS(etho_sync_test_advance(test, world, NULL, etho_bytes("x"), frame), ETHO_ERROR_NULL,
          "game");
    OK(etho_free(test));
    OK(etho_sync_test_new(0, 0, &test));
    FAILS(etho_sync_test_advance(test, world, NULL, etho_bytes("x"), (EthoFrame){0}),
          ETHO_ERROR_NULL, "frame");
    OK(etho_sync_test_advance(test, world, NULL, etho_bytes("x"), frame));
    EXPECT(frames == 2);
    etho_free(test), etho_free(world);
}

int main(void) {
    EXPECT(strcmp(etho_last_error(), "") == 0);
    null_pointers();
    stale_handles();
    wrong_types_and_names();
    calls_from_a_callback();
    given_text_outlasts_the_calls_of_callbacks();
    sized_structs();
    user_data_is_destroyed_once();
    builder_mistakes();
    files_and_imports();
    the_hosts_float_mode_changes_nothing_and_is_kept();
    sync_test_mistakes();
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
