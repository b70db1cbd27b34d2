// A frozen client: later releases must compile it unedited, and it must print expected.txt.
#include <ethogram.hpp>

#include <iostream>

using namespace std::chrono_literals;
using ethogram::Agent, ethogram::Builder, ethogram::Call, ethogram::Hz, ethogram::Progress,
    ethogram::Spawn, ethogram::Target, ethogram::World;

template <class Work>
static void attempt(const char *what, Work work) try {
    work();
    std::cout << what << ": no error\n";
} catch (const ethogram::Error &error) {
    std::cout << what << ": status " << error.status() << '\n';
}

static void print(const ethogram::Record &record) {
    std::cout << record.tick << ' ' << record.name << ' ' << record.kind;
    bool is_log = std::string(record.kind) == "log";
    for (const char *name :
         {record.state, record.event, record.action, is_log ? record.text : nullptr}) {
        std::cout << (name ? std::string(" ") + name : "");
    }
    std::cout << '\n';
}

static void tick(World &world, int times) {
    while (times--) {
        for (const ethogram::Fault &fault : world.tick(100ms)) {
            std::cout << world.name(fault.agent()) << " stopped\n";
        }
    }
}

static ethogram::Machines read_keeper(const char *path) {
    ethogram::Library library;
    attempt("bad text", [&] { library.add_text("bad", "machine"); });
    library.add_file(path).add_text("more", "import sizes\nshared size = SIZE",
                                    [](const EthoImport &) { return "const SIZE = 3"; });
    attempt("unbound", [&] { library.link(); });
    return library.function("toll", [](int wheels, float weight) { return 2 * wheels + weight; })
        .action(
            "crank",
            [](Call &call, int wanted) {
                int turns = call.memo(0) + (call.phase() == ETHO_PHASE_POLL);
                call.set_memo(turns);
                return turns < wanted ? Progress::running() : turns;
            },
            [](Call &call) { call.log("dropped the crank"); })
        .action("ask",
                [](Call &call, std::string question) {
                    std::cout << question << '\n';
                    call.host<ethogram::Ticket>() = call.ticket();
                    return Progress::waiting();
                })
        .hook(ETHO_HOOK_DESPAWN, [](Call &call) { call.log("farewell"); })
        .link();
}

static void from_text(const char *path) {
    ethogram::Machines machines = read_keeper(path);
    ethogram::Machine keeper = machines["Keeper"];
    ethogram::Ticket ticket{};
    World world(7, &ticket), later(0, &ticket);
    world.set_observer(print);
    Agent ada = world.spawn(
        Spawn(keeper).name("ada").key(9).group("gates").set("post", ethogram::Vec2{1, 2}));
    world.set_shared("tariff", 1.5);
    world.send(ada, "cart", {4, 0.5});
    tick(world, 1);
    bool is_deferred = world.dispatch(ada, "cart", {2, 1}) == ETHO_DELIVERY_DEFERRED;
    bool is_accepted = world.go_to(ada, "Asleep");
    std::cout << "deferred " << is_deferred << ", accepted " << is_accepted << '\n';
    attempt("misspelt", [&] { world.go_to(ada, "Aslep"); });
    attempt("mistyped", [&] { world.get<bool>(ada, "carts"); });

    ethogram::Snapshot snapshot = world.snapshot();
    uint64_t checksum = world.checksum();
    world.broadcast("alarm");
    world.tick(Hz{10}, "gates");
    world.restore(snapshot);
    std::cout << "restored " << (world.checksum() == checksum) << '\n';

    attempt("no save", [&] { later.load("hello", {machines}); });
    std::cout << later.load(world.save(), {machines}).adjustment_count() << " adjustments\n";
    later.set_observer(print);
    ada = later.agents().at(0);
    tick(later, 2);
    std::cout << "awaits " << later.info(ada).actions.items[0]->name << '\n';
    later.finish(ticket, true);
    tick(later, 3);
    std::cout << later.get<float>(ada, "takings") << " from " << later.get<int>(ada, "carts")
              << " at " << later.shared<float>("tariff") << '\n';

    later.force(ada, "Hiding");
    bool is_adjusted =
        later.reload({Builder(keeper).remove_state("Hiding").build()}).adjustment_count() > 0;
    std::cout << "adjusted " << is_adjusted << " to " << later.state(ada) << '\n';
    later.send(ada, "share", {0});
    tick(later, 1);
    later.reset(ada);
    later.despawn(ada);
    std::cout << "gone " << (later.status(ada) == ETHO_AGENT_DESPAWNED) << '\n';
}

static void from_lambdas() {
    Builder dog("Dog");
    dog.event("noise", {ETHO_TYPE_FLOAT}).var("barks", 2).var("nap", 1500ms);
    dog.state("Dozing", [](Builder &it) {
        it.pause([](Call &call) { call.log("wakes"); })
            .resume([](Call &call) { call.send_after(1, call.agent(), "kick"); })
            .observe("kick", [] { throw std::runtime_error("yelp"); })
            .on("noise", Target::push("Barking").urgent(), [](float volume) { return volume > 1; })
            .after(50, "Gone");
    });
    dog.state("Barking", [](Builder &it) {
        it.on("FINISHED", Target::pop()).run([](Builder &steps) {
            steps.repeat_while(
                [](Call &call) { return call.get<int>("barks") > 0; },
                [](Builder &lap) {
                    lap.block(ETHO_BLOCK_RACE,
                              [](Builder &arms) { arms.wait(200ms).wait_for("hush"); });
                    lap.then([](Call &call) {
                        call.set("barks", call.get<int>("barks") - 1);
                        call.log("rolls " + std::to_string(call.random_int(1, 1000)));
                    });
                });
        });
    });
    World world;
    world.set_observer(print);
    Agent rex = world.spawn(Spawn(dog.state(ETHO_STATE_FINAL, "Gone").build()).name("rex"));
    world.dispatch(rex, "noise", {0.5});
    world.dispatch(rex, "noise", {2});
    tick(world, 2);
    world.dispatch(rex, "hush");
    ethogram::Fault fault = world.tick(Hz{10}).at(0);
    std::cout << fault.message() << " in " << fault.state() << ", naps for "
              << world.get<ethogram::Duration>(rex, "nap").count() << '\n';
}

int main(int count, char **arguments) {
    from_text(count > 1 ? arguments[1] : "keeper.fsm");
    from_lambdas();
}
