// The C++ headers, and through them what the C API does when it is used well.
#include <ethogram.hpp>

#include <cmath>
#include <iostream>
#include <map>

using namespace ethogram;
using namespace std::chrono_literals;

static int failures;

static void expect(bool holds, int line = __builtin_LINE()) {
    if (!holds) {
        failures++;
        std::cerr << "wrapper.cpp:" << line << ": failed\n";
    }
}

static bool has(const std::string &text, const std::string &part) {
    return text.find(part) != std::string::npos;
}

static std::string thrown_by(const std::function<void()> &work) try {
    work();
    return "";
} catch (const std::exception &error) {
    return error.what();
}

// A world that keeps its trace.
struct Rig : World {
    std::string trace;

    Rig() : World(1, this) {
        set_observer(
            [this](const Record &record) { trace += std::string(record.description) + "; "; });
    }

    void expect_trace(const std::string &wanted, int line = __builtin_LINE()) {
        expect(trace == wanted, line);
        std::cerr << (trace == wanted ? "" : "    the trace is: " + trace + '\n');
        trace.clear();
    }
};

static Callback say(std::string text) {
    return [text](Call &call) { call.log(text); };
}

static void every_type_goes_both_ways() {
    Vars all{{"b", true},
             {"i", INT64_MIN},
             {"f", 0.1f},
             {"d", -3ms},
             {"v2", Vec2{1, 2}},
             {"v3", Vec3{1, 2, 3}},
             {"t", std::string("狐\0x", 5)},
             {"a", Agent::none}};
    Builder builder("M");
    for (const auto &[name, value] : all) {
        builder.var(name, value).shared("shared_" + name, value);
    }
    World world;
    Agent agent = world.spawn(builder.build());
    for (const auto &[name, value] : all) {
        expect(world.get(agent, name) == value && world.shared("shared_" + name) == value);
    }
    world.set(agent, "a", agent);
    world.set_shared("shared_i", 4);
    expect(world.get<Agent>(agent, "a") == agent && world.shared<int>("shared_i") == 4);
    expect(has(thrown_by([&] { world.get<int>(agent, "i"); }), "not of the type"));
    expect(has(thrown_by([&] { world.get<bool>(agent, "t"); }), "not of the type"));
}

static void tickets_and_cancels() {
    std::vector<Ticket> tickets;
    int cancels = 0;
    auto machines = Library()
                        .add_text("m.fsm", R"(extern action ask(question: text) -> int
            machine M { state A { run { loop { log "{await ask("why")}" } } }; state B { } })")
                        .action(
                            "ask",
                            [&](Call &call, std::string question) {
                                expect(question == "why");
                                tickets.push_back(call.ticket());
                                return Progress::waiting();
                            },
                            [&] { cancels++; })
                        .link();
    Rig rig;
    Agent agent = rig.spawn(machines["M"]);
    expect(rig.info(agent).actions.count == 1 &&
           rig.finish(rig.info(agent).actions.items[0]->ticket, 42));
    expect(!rig.finish(tickets.at(0), 43));
    rig.tick(Hz{60});
    rig.go_to(agent, "B");
    expect(cancels == 1 && !rig.finish(tickets.at(1), 44));
    rig.expect_trace("spawn; enter A; action_start ask(why); action_finish ask(42); log 42; "
                     "action_start ask(why); exit A; action_cancel ask; enter B; ");
}

static void an_exception_faults_only_its_agent() {
    int updates = 0;
    Machine machine = Builder("M")
                          .update([&, owned = std::make_unique<int>(1)](Call &call) {
                              if (call.key() == 1) {
                                  throw std::runtime_error("out of arrows");
                              } else if (call.key() == 2) {
                                  throw 2;
                              } else if (call.key() == 3) {
                                  call.host<Rig>().tick(1s);
                              }
                              updates += *owned;
                          })
                          .build();
    Rig rig;
    for (uint64_t key : {1u, 2u, 3u, 4u}) {
        rig.spawn(Spawn(machine).key(key));
    }
    auto faults = rig.tick(1s);
    expect(faults.size() == 3 && updates == 1 &&
           rig.status(faults.at(0).agent()) == ETHO_AGENT_FAULTED);
    expect(has(faults.at(0).description(), "wrapper.cpp:") &&
           has(faults.at(0).description(), "out of arrows"));
    expect(has(faults.at(1).description(), "no std::exception") &&
           has(faults.at(2).description(), "another call"));
    rig.set_key(faults.at(0).agent(), 0);
    rig.reset(faults.at(0).agent());
    expect(rig.tick(1s).empty() && updates == 3);
}

static void other_exceptions_reach_the_caller() {
    World world;
    world.set_observer([](const Record &) { throw std::runtime_error("from the observer"); });
    expect(thrown_by([&] { world.spawn(Builder("M").state("A").build()); }) == "from the observer");
    expect(world.state(world.agents().at(0)) == "A");

    Library library;
    auto broken = [](const EthoImport &) -> std::string { throw std::runtime_error("no disk"); };
    expect(thrown_by([&] { library.add_text("a", "import tools", broken); }) == "no disk");
    library.add_text("a", "import tools\nmachine M { var size = SIZE }", [](const EthoImport &it) {
        return it.is_module && std::string(it.name) == "tools" ? "const SIZE = 3" : "";
    });
    world.set_observer({});
    expect(world.get<int>(world.spawn(library.link()["M"]), "size") == 3);
}

static void imports_of_one_name_from_two_folders_are_two_files() {
    std::map<std::string, std::string> files{{"a/main.fsm", "import \"size.fsm\""},
                                             {"a/size.fsm", "const INNER = 1"},
                                             {"size.fsm", "const OUTER = 2"}};
    Library library;
    library.add_text("m.fsm", R"(import "size.fsm"; import "a/main.fsm"
                                 machine M { var size = INNER + OUTER })",
                     [&](const EthoImport &it) { return files.at(it.path); });
    World world;
    expect(world.get<int>(world.spawn(library.link()["M"]), "size") == 3);
}

static void a_mistake_has_its_line_of_cpp() {
    Builder builder("M");
    std::string place = "wrapper.cpp:" + std::to_string(__LINE__ + 1);
    builder.on("kick", "Broken");
    expect(has(thrown_by([&] { builder.build(); }), place));
}

static void transitions() {
    bool ready = false;
    Builder builder("M");
    builder.event("hit", {ETHO_TYPE_FLOAT}).initial("A").on("die", Target("Dead").urgent());
    builder.state(ETHO_STATE_FINAL, "Dead");
    builder.state("A", [&](Builder &a) {
        a.defer("later").observe("hit", say("ouch"));
        a.on(
            "hit", Target::push("B"), [](float damage) { return damage > 1; }, say("hard"));
        a.when_for([&] { return ready; }, 2, "C");
    });
    builder.state("B", [](Builder &b) {
        b.enter([](Call &call) {
             call.log(call.info().cause->operation);
         }).after(1s, Target::pop());
    });
    builder.state("C", [](Builder &c) { c.on("later", "D"); });
    builder.state("D", [](Builder &d) { d.always("E"); }).state("E");
    Rig rig;
    Agent agent = rig.spawn(Spawn(builder.build()).keep_history());
    rig.trace.clear();
    expect(rig.dispatch(agent, "hit", {0.5}) == ETHO_DELIVERY_DROPPED);
    expect(rig.dispatch(agent, "hit", {2}) == ETHO_DELIVERY_TAKEN);
    rig.tick(1s);
    rig.expect_trace(
        "event hit(0.5); log ouch; "
        "event hit(2); log ouch; pause A; log hard; enter B; log push; exit B; resume A; ");
    expect(rig.dispatch(agent, "later") == ETHO_DELIVERY_DEFERRED);
    ready = true;
    rig.tick(1s), rig.tick(1s);
    expect(rig.is_in(agent, "A"));
    rig.tick(1s);
    rig.broadcast("die");
    rig.tick(1s);
    expect(rig.status(agent) == ETHO_AGENT_ENDED);
    std::string entered;
    rig.history(agent, [&](const Record &it) {
        entered += std::string(it.kind) == "enter" ? it.state : "";
    });
    expect(entered == "ABCDEDead");
}

static void labels() {
    Builder builder("M");
    builder.var("laps", 0).run([](Builder &steps) {
        steps.repeat_while(
            [](Call &call) { return call.get<int>("laps") < 2; },
            [](Builder &lap) {
                lap.block(ETHO_BLOCK_RACE, [](Builder &arms) {
                    arms.wait_for("bell").action(
                        "run", [] { return Progress::running(); }, say("halt"));
                });
                lap.then([](Call &call) { call.set("laps", call.get<int>("laps") + 1); });
                lap.if_then([](Call &call) { return call.get<int>("laps") == 1; },
                            [](Builder &it) { it.then(say("first")); });
                lap.block(ETHO_BLOCK_ELSE, [](Builder &it) { it.then(say("last")); });
            });
        steps.block(ETHO_BLOCK_LOOP, [](Builder &it) { it.wait(2).then(say("rest")); });
    });
    Rig rig;
    Agent agent = rig.spawn(builder.build());
    rig.dispatch(agent, "bell"), rig.dispatch(agent, "bell");
    rig.tick(1s), rig.tick(1s);
    rig.expect_trace(
        "spawn; action_start run; event bell; action_cancel run; log halt; log first; "
        "action_start run; event bell; action_cancel run; log halt; log last; log rest; ");
}

static void agents_reach_each_other() {
    Builder parent("Parent");
    parent.state("A", [](Builder &a) {
        a.enter([](Call &call) {
            Agent child = call.spawn("Child", {{"age", 3}});
            call.send(child, "hello");
            call.force(child, "Awake");
            call.despawn();
        });
    });
    Library library;
    library.add_text("c.fsm", "event hello\nmachine Child(age: int) { on hello { log \"{age}\" }; "
                              "state Asleep { }; state Awake { } }");
    Rig rig;
    rig.spawn(library.add_machine(parent).hook(ETHO_HOOK_DESPAWN, say("bye")).link()["Parent"]);
    rig.expect_trace("spawn; enter A; exit A; despawn; log bye; spawn; enter Asleep; event hello; "
                     "log 3; exit Asleep; enter Awake; ");
    expect(rig.agents().size() == 1 && rig.state(rig.agents().at(0)) == "Awake");
}

static void groups_snapshots_and_edits() {
    auto count = [](Call &call) { call.set("count", call.get<int>("count") + 1); };
    Machine machine =
        Builder("M").group("slow").var("count", 0).update(count).state("A").state("B").build();
    World world;
    Agent slow = world.spawn(machine), fast = world.spawn(Spawn(machine).group("fast"));
    Snapshot snapshot = world.snapshot();
    world.tick(1s, "fast");
    expect(world.get<int>(slow, "count") == 0 && world.get<int>(fast, "count") == 1);

    world.snapshot_into(snapshot);
    uint64_t checksum = world.checksum();
    world.despawn(fast);
    expect(world.checksum() != checksum);
    world.restore(snapshot);
    expect(world.checksum() == checksum && world.status(fast) == ETHO_AGENT_RUNNING);

    expect(has(world.reload({Builder(machine).remove_state("A").build()}).description(), "`A`"));
    expect(world.state(fast) == "B" && world.get<int>(fast, "count") == 1);
}

static void a_load_brings_its_own_keys_and_drops_agents_only_on_purpose() {
    Machine orc = Builder("Orc").build(), chest = Builder("Chest").build();
    World saved, world;
    Agent loaded = saved.spawn(orc), dropped = saved.spawn(Spawn(chest).key(1));
    expect(world.spawn(Spawn(chest).key(2).name("hoard")) == loaded);
    world.drop_if_removed("Chest");
    expect(world.load(saved.save(), {orc}).description() ==
           "Chest: machine `Chest` is gone, and its agents are dropped (1 agent)");
    expect(world.info(loaded).key == 0 && world.name(loaded) == "Orc#0");
    expect(world.status(dropped) == ETHO_AGENT_DESPAWNED);
}

static void a_step_in_seconds_keeps_time_like_a_rate() {
    Machine timer =
        Builder("M")
            .state("A", [](Builder &it) { it.after(std::chrono::duration<float>(0.6f), "B"); })
            .state("B")
            .build();
    for (int rate : {30, 60, 120, 400}) {
        World world;
        Agent agent = world.spawn(timer);
        int ticks = 0;
        for (; world.is_in(agent, "A"); ticks++) {
            float step = 1.0f / float(rate);
            ticks % 2 == 0 ? world.tick(step) : world.tick(std::chrono::duration<float>(step));
        }
        expect(ticks * 10 == rate * 6 && world.info(agent).now == 600'000'000);
    }
    expect(attempt([] { World().tick(-0.5); })->status() == ETHO_ERROR_INVALID);
    expect(has(thrown_by([] { World().tick(NAN); }), "NaN seconds"));
}

static void chosen_agents_move_to_another_world() {
    Machine pet = Builder("Pet").var("owner", Agent::none).build();
    World town, cave;
    Agent stays = town.spawn(pet), dog = town.spawn(Spawn(pet).name("dog").set("owner", stays));
    Agent flea = town.spawn(Spawn(pet).key(9).set("owner", dog)), bat = cave.spawn(pet);
    auto moved = cave.load_agents(town.save_agents({dog, flea}), {pet}).agents();
    expect(moved.size() == 2 && moved[0].first == dog && moved[1].first == flea);
    dog = moved[0].second, flea = moved[1].second;
    expect(cave.agents() == std::vector{bat, dog, flea} && town.agents().size() == 3);
    expect(cave.name(dog) == "dog" && cave.info(flea).key == 9);
    expect(cave.get<Agent>(flea, "owner") == dog && cave.get<Agent>(dog, "owner") == Agent::none);
}

static void a_sync_test_finds_what_is_not_rolled_back() {
    struct Game {
        int coins = 0;
    } game;
    int stray = 0, frames = 0;
    Machine bank = Builder("Bank")
                       .var("seen", 0)
                       .update([&](Call &call) { call.set("seen", game.coins + stray); })
                       .build();
    World world;
    Agent agent = world.spawn(Spawn(bank).name("bank"));
    SyncTest<Game, int> test(3);
    for (int coins = 1; coins <= 4; coins++) {
        test.advance(world, game, coins, [&](int input) {
            game.coins += input;
            world.tick(Hz{60});
            frames++;
        });
    }
    expect(game.coins == 10 && world.get<int>(agent, "seen") == 10 && frames == 4 + 1 + 2 + 3 + 3);

    SyncTest<Game, int> strict(1);
    std::optional<Error> error =
        attempt([&] { strict.advance(world, game, 0, [&](int) { stray++, world.tick(Hz{60}); }); });
    expect(error && error->status() == ETHO_ERROR_DESYNC);
    expect(error && has(error->what(), "bank") && has(error->what(), "seen"));
    auto advance = [&](const std::function<void(int)> &play) {
        strict.advance(world, game, 0, play);
    };
    expect(thrown_by([&] { advance([](int) { throw std::logic_error("mine"); }); }) == "mine");
    expect(has(thrown_by([&] { advance([&](int) { advance({}); }); }),
               "sync test is in another call"));
    expect(world.agents().size() == 1);
}

// It is freed after this thread's own storage is gone.
static World outlives_main;

static void limits_and_warnings() {
    Library library;
    library.add_text("m.fsm", "event hurt; event breed\n"
                              "machine M { on hurt { }; on breed { spawn M() } }");
    World world;
    Agent agent = world.spawn(library.link()["M"]);
    world.set_limit(ETHO_LIMIT_AGENTS, 1);
    world.send(agent, "hrut");
    world.send(agent, "breed");
    std::vector<Fault> faults = world.tick(Hz{60});
    std::vector<Warning> warnings = world.warnings();
    expect(faults.size() == 1 && world.agents().size() == 1);
    expect(warnings.size() == 1 &&
           warnings[0].description() ==
               "no machine in the world has the event `hrut`; did you mean `hurt`?");

    world.set_limit(ETHO_LIMIT_AGENTS, 2);
    world.reset(agent);
    world.send(agent, "breed");
    expect(world.tick(Hz{60}).empty() && world.agents().size() == 2 && world.warnings().empty());
    expect(thrown_by([&] { world.set_limit(99, 1); }) == "99 is no EthoLimit");
}

static void collections_go_both_ways() {
    Library library;
    library.add_text("m.fsm",
                     "record Job { worth: float, steps: [int] = [4] }; event give(job: Job)\n"
                     "machine M { var stock: [text: [int]]; var jobs: [Job]\n"
                     "    on give(job) { jobs.add(job); stock[\"b\"] = job.steps } }");
    World world;
    Agent agent = world.spawn(library.link()["M"]);
    using Stock = std::map<std::string, std::vector<int>>;
    world.set(agent, "stock", Stock{{"a", {1, 2}}});
    world.dispatch(agent, "give", {Value::record({{"worth", 3}})});
    expect(world.get(agent, "stock").as<Stock>() == Stock{{"a", {1, 2}}, {"b", {4}}});
    Value job = world.get(agent, "jobs").as<std::vector<Value>>().at(0);
    expect(job.field("worth") == 3.0f && job.field("steps") == std::vector<int>{4});
    expect(thrown_by([&] { job.field("wroth"); }) == "the record has no field `wroth`");
    expect(thrown_by([&] { world.set(agent, "jobs", Value::list({1})); }) ==
           "`jobs`[0] must be of type Job, not int");
}

int main() {
    collections_go_both_ways();
    limits_and_warnings();
    every_type_goes_both_ways();
    tickets_and_cancels();
    an_exception_faults_only_its_agent();
    other_exceptions_reach_the_caller();
    imports_of_one_name_from_two_folders_are_two_files();
    a_mistake_has_its_line_of_cpp();
    transitions();
    labels();
    agents_reach_each_other();
    groups_snapshots_and_edits();
    a_load_brings_its_own_keys_and_drops_agents_only_on_purpose();
    a_step_in_seconds_keeps_time_like_a_rate();
    chosen_agents_move_to_another_world();
    a_sync_test_finds_what_is_not_rolled_back();
    return failures != 0;
}
