// Machines from lambdas.
#pragma once

#include "call.hpp"
#include "machine.hpp"

namespace ethogram {

// Where a transition leads. A name converts into one.
class Target {
public:
    Target(const char *name) : state_(detail::text_of(name)) {}
    Target(std::string name) : state_(std::move(name)) {}
    static Target stay() { return {ETHO_CHANGE_GOTO, ""}; }
    static Target restart(std::string name) { return {ETHO_CHANGE_RESTART, std::move(name)}; }
    static Target push(std::string name) { return {ETHO_CHANGE_PUSH, std::move(name)}; }
    static Target pop() { return {ETHO_CHANGE_POP, ""}; }

    Target &at(std::string name) { return label_ = std::move(name), *this; }
    // Has the transition tried first, and lets it through any hold.
    Target &urgent() { return urgent_ = true, *this; }

private:
    friend class Builder;
    Target(EthoChange how, std::string name) : change_(how), state_(std::move(name)) {}

    EthoChange change_ = ETHO_CHANGE_GOTO;
    std::string state_, label_;
    bool urgent_ = false;
};

// Defines or edits one machine. A call adds to the state or label whose lambda it is in, or else to
// the machine. `build` reports every mistake at once, each with its line of C++.
class Builder {
    using Place = detail::Place;

public:
    // Fills a state, a label or a block.
    using Body = std::function<void(Builder &)>;

    explicit Builder(Name name)
        : handle_(detail::ask<EthoBuilder *>(etho_builder_new, name)), name_(name.text_) {
        at(name.place_);
    }
    // Starts from a machine, which does not change. World::reload moves its agents to the result.
    explicit Builder(const Machine &machine, Place place = Place::here())
        : handle_(detail::ask<EthoBuilder *>(etho_builder_edit, machine.machines().raw(),
                                             machine.name().c_str())),
          name_(machine.name()) {
        at(place);
    }
    EthoBuilder *raw() const { return handle_.get(); }
    Machine build() {
        return Machines(detail::ask<EthoMachines *>(etho_builder_build, raw()))[name_];
    }

    // For the machine.
    Builder &group(Name name) { return done(etho_builder_group(at(name.place_), name)); }
    Builder &rate(uint32_t ticks) { return done(etho_builder_rate(raw(), ticks)); }
    Builder &event(Name name, const std::vector<EthoType> &types) {
        return done(etho_builder_event(at(name.place_), name, types.data(), types.size()));
    }
    Builder &shared(Name name, const Value &initial) {
        return done(etho_builder_shared(at(name.place_), name, initial.raw()));
    }
    Builder &allow(Name from, Name to) { return done(etho_builder_allow(at(to.place_), from, to)); }
    Builder &edit_state(Name name, const Body &body) {
        return scope(etho_builder_begin_edit(at(name.place_), name), body);
    }
    Builder &remove_state(Name name) {
        return done(etho_builder_remove_state(at(name.place_), name));
    }

    // For the machine or a state.
    Builder &state(Name name, const Body &body = {}) {
        return state(ETHO_STATE_NORMAL, name, body);
    }
    Builder &state(EthoStateKind kind, Name name, const Body &body = {}) {
        return scope(etho_builder_begin_state(at(name.place_), kind, name), body);
    }
    Builder &initial(Name name) { return done(etho_builder_initial(at(name.place_), name)); }
    Builder &var(Name name, const Value &value) {
        return done(etho_builder_var(at(name.place_), name, value.raw()));
    }
    Builder &blocks(Name name) { return done(etho_builder_blocks(at(name.place_), name)); }
    Builder &keep_time() { return done(etho_builder_keep_time(raw())); }
    Builder &defer(Name name) { return done(etho_builder_defer(at(name.place_), name)); }
    Builder &observe(Name name, Callback code) {
        return done(etho_builder_observe(at(name.place_), name, code.release()));
    }
    Builder &hook(EthoHook kind, Callback code) {
        return done(etho_builder_hook(at(code.place_), kind, code.release()));
    }
    Builder &enter(Callback code) { return hook(ETHO_HOOK_ENTER, std::move(code)); }
    Builder &update(Callback code) { return hook(ETHO_HOOK_UPDATE, std::move(code)); }
    Builder &exit(Callback code) { return hook(ETHO_HOOK_EXIT, std::move(code)); }
    Builder &pause(Callback code) { return hook(ETHO_HOOK_PAUSE, std::move(code)); }
    Builder &resume(Callback code) { return hook(ETHO_HOOK_RESUME, std::move(code)); }
    Builder &run(const Body &steps) {
        return scope(etho_builder_begin_label(raw(), nullptr), steps);
    }
    Builder &label(Name name, const Body &steps) {
        return scope(etho_builder_begin_label(at(name.place_), name), steps);
    }

    Builder &on(Name name, const Target &to, Callback guard = {}, Callback code = {}) {
        return transition(name.place_, ETHO_TRIGGER_ON, name, {}, to, guard, code);
    }
    Builder &when(Callback test, const Target &to, Callback code = {}) {
        return transition(test.place_, ETHO_TRIGGER_WHEN, nullptr, {}, to, test, code);
    }
    Builder &when_for(Callback test, const Value &time, const Target &to, Callback code = {}) {
        return transition(test.place_, ETHO_TRIGGER_WHEN, nullptr, time, to, test, code);
    }
    Builder &after(const Value &time, const Target &to, Callback guard = {}, Callback code = {},
                   Place place = Place::here()) {
        return transition(place, ETHO_TRIGGER_AFTER, nullptr, time, to, guard, code);
    }
    Builder &always(const Target &to, Callback guard = {}, Callback code = {},
                    Place place = Place::here()) {
        return transition(place, ETHO_TRIGGER_ALWAYS, nullptr, {}, to, guard, code);
    }
    Builder &remove_transitions_to(Name name) {
        return done(etho_builder_remove_transitions_to(at(name.place_), name));
    }
    Builder &remove_transitions_on(Name name) {
        return done(etho_builder_remove_transitions_on(at(name.place_), name));
    }
    Builder &clear_behaviour() { return done(etho_builder_clear_behaviour(raw())); }

    // For a label.
    Builder &then(Callback code) {
        return done(etho_builder_then(at(code.place_), code.release()));
    }
    Builder &wait(const Value &time) { return done(etho_builder_wait(raw(), time.raw())); }
    Builder &wait_until(Callback test) {
        return done(etho_builder_wait_until(at(test.place_), test.release()));
    }
    Builder &wait_for(Name name, Callback guard = {}) {
        return done(etho_builder_wait_for(at(name.place_), name, guard.release()));
    }
    Builder &action(Name name, Callback code, Callback cancel = {}) {
        Callback both = Callback::action(std::move(code), std::move(cancel));
        return done(etho_builder_action(at(name.place_), name, both.release()));
    }
    Builder &block(EthoBlockKind kind, const Body &steps) {
        return scope(etho_builder_begin_block(raw(), kind), steps);
    }
    Builder &if_then(Callback test, const Body &steps) {
        return scope(etho_builder_begin_if(at(test.place_), test.release()), steps);
    }
    Builder &repeat_while(Callback test, const Body &steps) {
        return scope(etho_builder_begin_while(at(test.place_), test.release()), steps);
    }

private:
    // It cannot throw, or a callback that is released beside it would leak. A place that is refused
    // is no loss, and a handle that is will be refused again.
    EthoBuilder *at(Place place) const noexcept {
        etho_builder_place(raw(), place.file, static_cast<uint32_t>(place.line));
        return raw();
    }

    Builder &done(EthoStatus status) { return detail::must(status), *this; }

    Builder &scope(EthoStatus begun, const Body &body) {
        if (begun != ETHO_OK) {
            return done(begun);
        }
        if (body) {
            body(*this);
        }
        return done(etho_builder_end(raw()));
    }

    Builder &transition(Place place, EthoTrigger trigger, const char *name, const Value &time,
                        const Target &to, Callback &guard, Callback &code) {
        auto unless_empty = [](const std::string &text) {
            return text.empty() ? nullptr : text.c_str();
        };
        EthoTransition it{sizeof it,
                          trigger,
                          to.change_,
                          name,
                          time.raw(),
                          unless_empty(to.state_),
                          unless_empty(to.label_),
                          to.urgent_};
        return done(etho_builder_transition(at(place), &it, guard.release(), code.release()));
    }

    detail::Handle<EthoBuilder> handle_;
    std::string name_;
};

} // namespace ethogram
