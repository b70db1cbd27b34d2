// A stack of states with coroutines, built from lambdas.
//
// Each line shows some operations, and the hooks that they run: + enter, - exit, | pause, > resume.
#include <ethogram.hpp>

#include <iostream>

using namespace ethogram;
using namespace std::chrono_literals;

// A machine with the states A, B and C, where `more` adds to A.
static Machine machine_with(const Builder::Body &more) {
    Builder builder("Stack");
    builder.state("Start");
    for (std::string name : {"A", "B", "C"}) {
        builder.state(name, [&](Builder &state) {
            state.enter([name] { std::cout << " +" << name; })
                .exit([name] { std::cout << " -" << name; })
                .pause([name] { std::cout << " |" << name; })
                .resume([name] { std::cout << " >" << name; });
        });
    }
    return builder.edit_state("A", more).build();
}

struct Case {
    World world;
    Agent agent;

    explicit Case(const char *title, const Builder::Body &more = {})
        : agent(world.spawn(machine_with(more))) {
        world.clear_stack(agent);
        std::cout << title << ":";
    }
    ~Case() { std::cout << '\n'; }

    void go_to(Name state, Name label = {}) { tell(world.go_to(agent, state, label)); }
    void push(Name state) { tell(world.push(agent, state)); }
    void pop() { tell(world.pop(agent)); }
    static void tell(bool accepted) { std::cout << (accepted ? "" : " refused"); }
};

static void the_stack() {
    {
        Case it("goto A, push B, push C, pop three times");
        it.go_to("A"), it.push("B"), it.push("C");
        it.pop(), it.pop(), it.pop();
    }
    {
        Case it("stack B, C, A; push each of them; goto B; goto A");
        it.push("B"), it.push("C"), it.push("A");
        it.push("B"), it.push("C"), it.push("A");
        it.go_to("B"), it.go_to("A");
    }
    Case it("pop an empty stack; push A on it");
    it.pop(), it.push("A");
}

static void the_first_request_wins() {
    Case it("A's enter asks for goto B four times", [](Builder &a) {
        a.enter([](Call &call) {
            for (int time = 0; time < 4; time++) {
                call.go_to("B");
            }
        });
    });
    it.go_to("A");
}

static void a_paused_state_can_keep_time() {
    Case it("A keeps time and waits 2 s; B is pushed at 1 s and pops 3.5 s later", [](Builder &a) {
        a.keep_time().run(
            [](Builder &steps) { steps.wait(2s).then([] { std::cout << " waited"; }); });
    });
    it.go_to("A");
    it.world.tick(1s);
    it.push("B");
    it.world.tick(3500ms);
    it.pop();
}

static void a_queued_push_waits_until_it_is_allowed() {
    Case it("A blocks B; queue a push of B, then push C", [](Builder &a) { a.blocks("B"); });
    it.go_to("A");
    it.world.queue_push(it.agent, "B");
    it.push("C");
}

static void a_state_can_start_at_a_label() {
    Case it("goto A at another label", [](Builder &a) {
        a.run([](Builder &steps) { steps.then([] { std::cout << " default"; }); });
        a.label("other", [](Builder &steps) { steps.then([] { std::cout << " other"; }); });
    });
    it.go_to("A", "other");
    it.world.tick(1s);
}

int main() {
    the_stack();
    the_first_request_wins();
    a_paused_state_can_keep_time();
    a_queued_push_waits_until_it_is_allowed();
    a_state_can_start_at_a_label();
}
