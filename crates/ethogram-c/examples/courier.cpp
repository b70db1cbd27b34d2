// The scenario that every binding plays. examples/courier/README.md gives its steps.
#include <ethogram.hpp>

#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>

using namespace ethogram;
using namespace std::chrono_literals;

static Machines link_file(const char *path) {
    return Library()
        .add_file(path)
        .function("fare", [](int blocks, float weight) { return float(blocks) * 2 + weight; })
        .action("walk",
                [](Call &call, int blocks) {
                    int steps = call.memo(0) + (call.phase() == ETHO_PHASE_POLL);
                    call.set_memo(steps);
                    return steps < blocks * 2 ? Progress::running() : steps;
                })
        .link();
}

static void print(const Record &record) {
    std::cout << record.tick << ' ' << record.name << ' ' << record.description << '\n';
}

static void tick(World &world, int times) {
    while (times--) {
        for (const Fault &fault : world.tick(100ms)) {
            throw std::runtime_error(fault.description());
        }
    }
}

static std::string first_half(const Machines &machines) {
    World world(7);
    world.set_observer(print);
    Agent ada = world.spawn(Spawn(machines["Courier"]).name("ada").set("tip", 0.5));
    Agent bo = world.spawn(Spawn(machines["Courier"]).name("bo"));
    world.send(ada, "order", {"tea", 3, 1.5});
    world.send(bo, "order", {"ink", 1, 0.25});
    tick(world, 2);
    world.send(ada, "bark", {300ms});
    tick(world, 2);
    return world.save();
}

static void second_half(const Machines &machines, const std::string &save) {
    std::cout << "loaded\n";
    World world;
    world.load(save, {machines});
    world.set_observer(print);
    for (Agent agent : world.agents()) {
        if (world.name(agent) == "ada") {
            world.set(agent, "tip", 2);
        }
    }
    tick(world, 8);
    for (Agent agent : world.agents()) {
        std::cout << world.name(agent) << " is " << world.state(agent) << " and earned "
                  << std::fixed << std::setprecision(2) << world.get<float>(agent, "earned")
                  << '\n';
    }
    std::cout << "checksum " << std::hex << std::setw(16) << std::setfill('0') << world.checksum()
              << '\n';
}

int main(int count, char **arguments) try {
    std::string option = count == 4 ? arguments[2] : "";
    if (count != 2 && option != "--save" && option != "--load") {
        throw std::runtime_error("usage: courier courier.fsm [--save FILE | --load FILE]");
    }
    Machines machines = link_file(arguments[1]);
    std::string save = option == "--load" ? "" : first_half(machines);
    if (!option.empty()) {
        std::fstream file;
        file.exceptions(std::ios::failbit | std::ios::badbit);
        file.open(arguments[3],
                  std::ios::binary | (option == "--save" ? std::ios::out : std::ios::in));
        if (option == "--save") {
            file << save << std::flush;
        } else {
            save.assign(std::istreambuf_iterator<char>(file), {});
        }
    }
    second_half(machines, save);
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
