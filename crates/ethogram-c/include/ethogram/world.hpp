// Running agents.
#pragma once

#include "machine.hpp"
#include "reports.hpp"

#include <functional>
#include <string_view>

namespace ethogram {

// All that was in a world at one moment, for rollback.
class Snapshot {
public:
    // It takes over the handle.
    explicit Snapshot(EthoSnapshot *snapshot = nullptr) : handle_(snapshot) {}
    EthoSnapshot *raw() const { return handle_.get(); }

private:
    detail::Handle<EthoSnapshot> handle_;
};

// One tick of `rate` in a second, exactly.
struct Hz {
    uint32_t rate;
};

// What a new agent is given.
class Spawn {
public:
    Spawn(Machine machine) : machine_(std::move(machine)) {}
    Spawn &name(std::string text) { return name_ = std::move(text), *this; }
    Spawn &group(std::string text) { return group_ = std::move(text), *this; }
    Spawn &key(uint64_t number) { return key_ = number, *this; }
    Spawn &keep_history() { return history_ = true, *this; }
    Spawn &set(std::string variable, Value value) {
        return vars_.emplace_back(std::move(variable), std::move(value)), *this;
    }

private:
    friend class World;
    Machine machine_;
    std::string name_, group_;
    Vars vars_;
    uint64_t key_ = 0;
    bool history_ = false;
};

// Any number of agents, of any number of machines.
class World {
public:
    // If it fails, the call that it was told of is completed, and then fails in the same way.
    using Observer = std::function<void(const Record &)>;

    // Each Call gives `host` back.
    explicit World(uint64_t seed = 0, void *host = nullptr) {
        EthoWorldOptions options{sizeof options, seed, host};
        handle_.reset(detail::ask<EthoWorld *>(etho_world_new, &options));
    }
    EthoWorld *raw() const { return handle_.get(); }

    Agent spawn(const Spawn &it) {
        detail::RawVars vars(it.vars_);
        EthoSpawnOptions options{sizeof options,
                                 it.name_.empty() ? nullptr : it.name_.c_str(),
                                 it.group_.empty() ? nullptr : it.group_.c_str(),
                                 vars,
                                 it.key_,
                                 it.history_};
        EthoAgent agent = 0;
        run(etho_world_spawn(raw(), it.machine_.machines().raw(), it.machine_.name().c_str(),
                             &options, &agent));
        return Agent{agent};
    }
    void despawn(Agent agent) { run(etho_agent_despawn(raw(), EthoAgent(agent))); }
    void reset(Agent agent) { run(etho_agent_reset(raw(), EthoAgent(agent))); }

    // These tick one group or all. An agent that faults stops no other, and is in the result.
    std::vector<Fault> tick(Duration step, Name group = {}) {
        return ticked(etho_world_tick(raw(), group, step.count()));
    }
    template <class Count, class Unit, class Step = std::chrono::duration<Count, Unit>,
              std::enable_if_t<!std::is_convertible_v<Step, Duration>, int> = 0>
    std::vector<Fault> tick(std::chrono::duration<Count, Unit> step, Name group = {}) {
        return tick(std::chrono::duration<double>(step).count(), group);
    }
    std::vector<Fault> tick(Hz step, Name group = {}) {
        return ticked(etho_world_tick_hz(raw(), group, step.rate));
    }

    // In seconds. A step of `1.0f / 60` keeps time exactly as Hz{60} does.
    template <class Float, std::enable_if_t<std::is_floating_point_v<Float>, int> = 0>
    std::vector<Fault> tick(Float seconds, Name group = {}) {
        return ticked(etho_world_tick_seconds(raw(), group, static_cast<double>(seconds)));
    }

    // What came to nothing in the last tick, and in the calls since the one before it.
    std::vector<Warning> warnings() const {
        return copies<Warning>(detail::ask<EthoWarnings>(etho_world_warnings, raw()));
    }
    void set_limit(EthoLimit limit, uint64_t to) { run(etho_world_set_limit(raw(), limit, to)); }

    void send(Agent agent, Name event, const Values &payload = {}) {
        run(etho_agent_send(raw(), EthoAgent(agent), event, detail::RawValues(payload)));
    }
    void broadcast(Name event, const Values &payload = {}) {
        run(etho_world_broadcast(raw(), event, detail::RawValues(payload)));
    }
    EthoDelivery dispatch(Agent agent, Name event, const Values &payload = {}) {
        EthoDelivery delivery = ETHO_DELIVERY_DROPPED;
        run(etho_agent_dispatch(raw(), EthoAgent(agent), event, detail::RawValues(payload),
                                &delivery));
        return delivery;
    }
    // Returns whether the action was still pending.
    bool finish(Ticket ticket, const Value &result = {}) {
        bool was_pending = false;
        run(etho_world_finish(raw(), ticket, result.raw(), &was_pending));
        return was_pending;
    }

    // These return whether the machine permits the change. If not, etho_last_error says why.
    bool go_to(Agent agent, Name name, Name label = {}) {
        return accepted(etho_agent_goto(raw(), EthoAgent(agent), name, label));
    }
    bool push(Agent agent, Name name, Name label = {}) {
        return accepted(etho_agent_push(raw(), EthoAgent(agent), name, label));
    }
    bool pop(Agent agent) { return accepted(etho_agent_pop(raw(), EthoAgent(agent))); }
    bool clear_stack(Agent agent) {
        return accepted(etho_agent_clear_stack(raw(), EthoAgent(agent)));
    }

    void force(Agent agent, Name name, Name label = {}) {
        run(etho_agent_force(raw(), EthoAgent(agent), name, label));
    }
    void set_state(Agent agent, Name name, Name label = {}) {
        run(etho_agent_set_state(raw(), EthoAgent(agent), name, label));
    }
    Ticket queue_push(Agent agent, Name name, Name label = {}) {
        Ticket ticket{};
        run(etho_agent_queue_push(raw(), EthoAgent(agent), name, label, &ticket));
        return ticket;
    }
    bool cancel_push(Ticket ticket) {
        return detail::ask<bool>(etho_world_cancel_push, raw(), ticket);
    }
    void cancel_waits(Agent agent) { run(etho_agent_cancel_waits(raw(), EthoAgent(agent))); }
    void stop_labels(Agent agent) { run(etho_agent_stop_labels(raw(), EthoAgent(agent))); }

    // In spawn order.
    std::vector<Agent> agents() const {
        std::vector<EthoAgent> numbers(
            detail::ask<size_t>(etho_world_agents, raw(), nullptr, size_t{0}));
        detail::ask<size_t>(etho_world_agents, raw(), numbers.data(), numbers.size());
        std::vector<Agent> all;
        for (EthoAgent number : numbers) {
            all.push_back(Agent{number});
        }
        return all;
    }
    EthoAgentStatus status(Agent agent) const {
        return detail::ask<EthoAgentStatus>(etho_agent_status, raw(), EthoAgent(agent));
    }
    // It lasts until this thread's next call that gives out text.
    const EthoAgentInfo &info(Agent agent) const {
        static constexpr EthoAgentInfo blank{"", "", "", nullptr, {}, {}, {}, 0, 0};
        const auto *found =
            detail::ask<const EthoAgentInfo *>(etho_agent_info, raw(), EthoAgent(agent));
        return found ? *found : blank;
    }
    std::string name(Agent agent) const { return info(agent).name; }
    // It is empty if the stack is.
    std::string state(Agent agent) const {
        return detail::text_of(
            detail::ask<const char *>(etho_agent_state, raw(), EthoAgent(agent)));
    }
    bool is_in(Agent agent, Name name) const {
        return detail::ask<bool>(etho_agent_is_in, raw(), EthoAgent(agent), name);
    }

    template <class T = Value>
    T get(Agent agent, Name variable) const {
        return Value(detail::ask<EthoValue>(etho_agent_get, raw(), EthoAgent(agent), variable))
            .as<T>();
    }
    template <class T = Value>
    T shared(Name name) const {
        return Value(detail::ask<EthoValue>(etho_world_shared, raw(), name)).as<T>();
    }
    void set(Agent agent, Name variable, const Value &value) {
        run(etho_agent_set(raw(), EthoAgent(agent), variable, value.raw()));
    }
    void set_shared(Name name, const Value &value) {
        run(etho_world_set_shared(raw(), name, value.raw()));
    }
    void set_key(Agent agent, uint64_t key) {
        run(etho_agent_set_key(raw(), EthoAgent(agent), key));
    }

    // An empty one stops the reports.
    void set_observer(Observer observer) {
        run(etho_world_set_observer(raw(), watch(std::move(observer))));
    }
    void history(Agent agent, Observer observer) const {
        run(etho_agent_history(raw(), EthoAgent(agent), watch(std::move(observer))));
    }

    Snapshot snapshot() const {
        return Snapshot(detail::ask<EthoSnapshot *>(etho_world_snapshot, raw()));
    }
    void snapshot_into(Snapshot &earlier) const {
        run(etho_world_snapshot_into(raw(), earlier.raw()));
    }
    void restore(const Snapshot &earlier) { run(etho_world_restore(raw(), earlier.raw())); }
    uint64_t checksum() const { return detail::ask<uint64_t>(etho_world_checksum, raw()); }

    // Lets the studio attach, and gives the address for it. It needs the `debug` feature.
    std::string listen(uint16_t port = 0) {
        return detail::text_of(detail::ask<const char *>(etho_world_listen, raw(), port));
    }
    // Answers it without a tick. Returns whether it has reloaded any machine since the last call.
    bool answer_studio() {
        bool has_reloaded = false;
        run(etho_world_answer_studio(raw(), &has_reloaded));
        return has_reloaded;
    }
    // Whether it holds the ticks back, so that the rest of the game can stand still too.
    bool is_paused_by_studio() { return detail::ask<bool>(etho_world_is_paused_by_studio, raw()); }

    // The string holds bytes, and no text.
    std::string save() const { return copy(detail::ask<EthoBytes>(etho_world_save, raw())); }
    std::string save_agents(const std::vector<Agent> &chosen) const {
        std::vector<EthoAgent> numbers;
        for (Agent agent : chosen) {
            numbers.push_back(EthoAgent(agent));
        }
        EthoAgents list{numbers.data(), numbers.size()};
        return copy(detail::ask<EthoBytes>(etho_world_save_agents, raw(), list));
    }
    Migration load(std::string_view bytes, const std::vector<Machines> &machines) {
        return migrate(machines, etho_world_load, EthoBytes{bytes.data(), bytes.size()});
    }
    Migration load_agents(std::string_view bytes, const std::vector<Machines> &machines) {
        return migrate(machines, etho_world_load_agents, EthoBytes{bytes.data(), bytes.size()});
    }
    Migration reload(const std::vector<Machines> &machines) {
        return migrate(machines, etho_world_reload);
    }
    // From now on, those three drop the agents of this machine if it is gone, and do not fail.
    void drop_if_removed(Name machine) { run(etho_world_drop_if_removed(raw(), machine)); }

private:
    struct Watcher {
        Observer observer;
        std::shared_ptr<detail::Caught> caught;
    };

    EthoObserver watch(Observer observer) const {
        if (!observer) {
            return {};
        }
        auto tell = [](void *data, const Record *record) noexcept {
            Watcher &watcher = *static_cast<Watcher *>(data);
            watcher.caught->during([&] { watcher.observer(*record); });
        };
        auto destroy = [](void *data) noexcept { delete static_cast<Watcher *>(data); };
        return {tell, {new Watcher{std::move(observer), caught_}, destroy}};
    }

    // A call that is turned away as busy ran no observer, so what was thrown is not for it.
    void run(EthoStatus status) const {
        if (status != ETHO_ERROR_BUSY && caught_) {
            caught_->pass_on();
        }
        detail::must(status);
    }

    bool accepted(EthoStatus status) const {
        run(status == ETHO_ERROR_REFUSED ? ETHO_OK : status);
        return status == ETHO_OK;
    }

    std::vector<Fault> ticked(EthoStatus status) const {
        run(status == ETHO_ERROR_FAULT ? ETHO_OK : status);
        if (status != ETHO_ERROR_FAULT) {
            return {};
        }
        return copies<Fault>(detail::ask<EthoFaults>(etho_world_faults, raw()));
    }

    template <class Copy, class List>
    static std::vector<Copy> copies(const List &list) {
        std::vector<Copy> all;
        for (size_t index = 0; index < list.count; ++index) {
            all.emplace_back(*list.items[index]);
        }
        return all;
    }

    template <class Function, class... Save>
    Migration migrate(const std::vector<Machines> &machines, Function function, Save... bytes) {
        std::vector<const EthoMachines *> list;
        for (const Machines &each : machines) {
            list.push_back(each.raw());
        }
        const EthoMigration blank{0, "", {}, {}}, *migration = &blank;
        run(function(raw(), bytes..., {list.data(), list.size()}, &migration));
        return Migration(*migration);
    }

    static std::string copy(EthoBytes bytes) { return {bytes.data, bytes.data + bytes.length}; }

    std::shared_ptr<detail::Caught> caught_ = std::make_shared<detail::Caught>();
    detail::Handle<EthoWorld> handle_;
};

} // namespace ethogram
