// The studio pushes a text, which calls the same C++ function. It needs the `debug` feature.
#include <ethogram.hpp>

#include <arpa/inet.h>
#include <unistd.h>

#include <iostream>

using namespace ethogram;
using namespace std::chrono_literals;

static std::string text(const std::string &number) {
    return "extern fn say(n: int); machine M { update { say(" + number + ") }; state A { } }";
}

static bool tell(const std::string &address, const std::string &request) {
    sockaddr_in place{};
    place.sin_family = AF_INET;
    place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    place.sin_port = htons(uint16_t(std::stoi(address.substr(address.find(':') + 1))));
    std::string token = address.substr(address.find('/') + 1);
    std::string lines = R"({"ethogram":1,"token":")" + token + "\"}\n" + request + '\n';
    int studio = socket(AF_INET, SOCK_STREAM, 0);
    return connect(studio, reinterpret_cast<sockaddr *>(&place), sizeof place) == 0 &&
           write(studio, lines.data(), lines.size()) == ssize_t(lines.size());
}

int main() {
    int said = 0;
    Library library;
    library.add_text("m.fsm", text("1")).function("say", [&](Call &call) {
        said = call.argument<int>(0);
    });
    World world;
    world.spawn(library.link()["M"]);
    std::string file = R"({"name":"m.fsm","text":")" + text("2") + "\"}";
    bool is_told = tell(world.listen(), R"({"ask":"reload","files":[)" + file + "]}");
    for (int tries = 0; is_told && tries < 30000 && !world.answer_studio(); tries++) {
        usleep(1000);
    }
    world.tick(1s);
    std::cout << "said " << said << '\n';
    return said != 2;
}
