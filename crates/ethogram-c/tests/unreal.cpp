// The C++ headers as Unreal compiles them: after its macros, with no exceptions and no RTTI, and
// with shadowing as an error. Each macro here breaks any code that uses its name.
#include <algorithm>
#include <array>
#include <chrono>
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// clang-format off
#define check(...) )
#define checkf(...) )
#define checkSlow(...) )
#define checkCode(...) )
#define verify(...) )
#define verifyf(...) )
#define ensure(...) )
#define ensureAlways(...) )
#define unimplemented(...) )
#define dynamic_cast )
#define TEXT(...) )
#define PI )
#define ABSTRACT )
#define CONSTEXPR )
#define RESTRICT )
#define IN )
#define OUT )
// These come with Windows and with Apple's systems.
#define min(...) )
#define max(...) )
#define near )
#define far )
#define small )
#define interface )
#define require(...) )
#define nil )
#define ERROR )
// clang-format on

#include <ethogram.hpp>

using namespace ethogram;

static int failures;

static void expect(bool holds, int line = __builtin_LINE()) {
    if (!holds) {
        failures++;
        std::cerr << "unreal.cpp:" << line << ": failed\n";
    }
}

static bool fails(EthoStatus status, const char *words, const std::function<void()> &calls) {
    std::optional<Error> error = attempt(calls);
    return error && error->status() == status && strstr(error->what(), words);
}

static Machines door() {
    return Library().add_text("door.fsm", "machine Door { var n = 7; state Shut { } }").link();
}

static void a_failed_call_gives_an_empty_result_and_the_first_error() {
    World world;
    Machines machines = door();
    Agent agent = world.spawn(machines["Door"]), gone = world.spawn(machines["Door"]);
    world.despawn(gone);
    std::string bytes = "not a save", told;
    if (std::optional<Error> error = attempt([&] { world.load(bytes, {machines}); })) {
        told = error->what();
    }
    expect(!told.empty() && world.state(agent) == "Shut");
    expect(!attempt([&] { expect(world.get<int>(agent, "n") == 7); }));
    expect(fails(ETHO_ERROR_UNKNOWN_NAME, "missing", [&] {
        expect(world.get<int>(agent, "missing") == 0 && world.get<std::string>(agent, "n").empty());
        expect(world.name(gone).empty() && world.state(gone).empty() && !world.pop(gone));
        expect(world.save_agents({gone}).empty() && world.load("", {}).description().empty());
        expect(world.spawn(machines["Gate"]) == Agent::none);
    }));
    expect(fails(ETHO_ERROR_DEFINITION, "unreal.cpp:", [&] {
        Machine broken = Builder("M").state("A", [](Builder &it) { it.always("Z"); }).build();
        expect(broken.machines().warnings().empty() && world.spawn(broken) == Agent::none);
        Builder(broken).state("B", [](Builder &) { expect(false); });
    }));
    expect(!attempt([&] { expect(fails(ETHO_ERROR_STALE, "", [&] { world.reset(gone); })); }));
}

static void a_failure_in_a_callback_faults_only_its_agent() {
    int calls = 0;
    Machines machines =
        Library()
            .add_text("m.fsm", "extern fn f(n: int); machine M(n: int) { update { f(n) } }")
            .function("f", [&](uint8_t) { calls++; })
            .link();
    World world;
    Agent bad = world.spawn(Spawn(machines["M"]).set("n", 256));
    world.spawn(Spawn(machines["M"]).set("n", 255));
    std::vector<Fault> faults = world.tick(1.0f / 60);
    expect(faults.size() == 1 && faults[0].agent() == bad && calls == 1);
    expect(faults[0].message() == "the value is not of the type that it is read as");
}

static void a_failure_in_an_observer_or_a_resolver_reaches_the_caller() {
    World world;
    world.set_observer([](const Record &) { Value(1).as<bool>(); });
    expect(fails(ETHO_ERROR_WRONG_TYPE, "type", [&] { world.spawn(door()["Door"]); }));
    expect(world.agents().size() == 1);
    expect(fails(ETHO_ERROR_WRONG_TYPE, "type", [] {
        Library().add_text("m", "import a",
                           [](const EthoImport &) { return Value(1).as<std::string>(); });
    }));
}

int main(int count, char **) {
    if (count > 1) {
        World().despawn(Agent::none);
        return 0;
    }
    a_failed_call_gives_an_empty_result_and_the_first_error();
    a_failure_in_a_callback_faults_only_its_agent();
    a_failure_in_an_observer_or_a_resolver_reaches_the_caller();
    return failures != 0;
}

template class ethogram::SyncTest<int, int>;
