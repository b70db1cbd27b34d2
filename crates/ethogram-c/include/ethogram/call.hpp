// What a lambda is given, and how it becomes a callback.
#pragma once

#include "value.hpp"

#include <functional>
#include <tuple>

namespace ethogram {

// The agent whose callback is running. It lasts until that returns.
class Call {
public:
    explicit Call(const EthoCall *call) : call_(call) {}
    Call(const Call &) = delete;
    Call &operator=(const Call &) = delete;
    const EthoCall *raw() const { return call_; }

    // What the world was made with.
    template <class T>
    T &host() const {
        return *static_cast<T *>(call_->host);
    }
    Agent agent() const { return Agent{call_->agent}; }
    uint64_t key() const { return call_->key; }
    void set_key(uint64_t key) { detail::must(etho_call_set_key(call_, key)); }
    float dt() const { return call_->dt; }
    // It lasts until this thread's next call that gives out text.
    const EthoCallInfo &info() const {
        static constexpr EthoCallInfo blank{"", "", nullptr, nullptr, nullptr, 0, 0, 0, 0};
        const auto *found = detail::ask<const EthoCallInfo *>(etho_call_info, call_);
        return found ? *found : blank;
    }
    bool is_in(Name state) const { return detail::ask<bool>(etho_call_is_in, call_, state); }

    // An extern's argument, or a field of the event that is being delivered.
    template <class T = Value>
    T argument(size_t index) const {
        if (index >= call_->arguments.count) {
            detail::fail(
                {ETHO_ERROR_WRONG_TYPE, "the call has no argument " + std::to_string(index)});
            return T{};
        }
        return Value(call_->arguments.items[index]).as<T>();
    }

    template <class T = Value>
    T get(Name variable) const {
        return Value(detail::ask<EthoValue>(etho_call_get, call_, variable)).as<T>();
    }
    template <class T = Value>
    T shared(Name name) const {
        return Value(detail::ask<EthoValue>(etho_call_shared, call_, name)).as<T>();
    }
    void set(Name variable, const Value &value) {
        detail::must(etho_call_set(call_, variable, value.raw()));
    }
    float random(float low, float high) {
        return detail::ask<float>(etho_call_random, call_, low, high);
    }
    int64_t random_int(int64_t low, int64_t high) {
        return detail::ask<int64_t>(etho_call_random_int, call_, low, high);
    }
    void log(Name text) { detail::must(etho_call_log(call_, text)); }

    // These are for an action.
    EthoPhase phase() const { return call_->phase; }
    Ticket ticket() const { return call_->ticket; }
    template <class T>
    T memo(T otherwise) const {
        return call_->memo.kind == ETHO_TYPE_NOTHING ? otherwise : Value(call_->memo).as<T>();
    }
    void set_memo(const Value &memo) { detail::must(etho_call_set_memo(call_, memo.raw())); }

    // These return whether the change is accepted.
    bool go_to(Name state, Name label = {}) {
        return detail::accepted(etho_call_goto(call_, state, label));
    }
    bool push(Name state, Name label = {}) {
        return detail::accepted(etho_call_push(call_, state, label));
    }
    bool pop() { return detail::accepted(etho_call_pop(call_)); }
    bool clear_stack() { return detail::accepted(etho_call_clear_stack(call_)); }

    Ticket queue_push(Name state, Name label = {}) {
        return detail::ask<Ticket>(etho_call_queue_push, call_, state, label);
    }
    void jump(Name label) { detail::must(etho_call_jump(call_, label)); }
    void cancel_waits() { detail::must(etho_call_cancel_waits(call_)); }
    void stop_labels() { detail::must(etho_call_stop_labels(call_)); }
    void despawn() { detail::must(etho_call_despawn(call_)); }

    void raise(Name event, const Values &payload = {}) {
        detail::must(etho_call_raise(call_, event, detail::RawValues(payload)));
    }
    void send(Agent to, Name event, const Values &payload = {}) {
        detail::must(etho_call_send(call_, EthoAgent(to), event, detail::RawValues(payload)));
    }
    void send_after(const Value &delay, Agent to, Name event, const Values &payload = {}) {
        detail::must(etho_call_send_after(call_, delay.raw(), EthoAgent(to), event,
                                          detail::RawValues(payload)));
    }
    void broadcast(Name event, const Values &payload = {}) {
        detail::must(etho_call_broadcast(call_, event, detail::RawValues(payload)));
    }
    void force(Agent other, Name state) {
        detail::must(etho_call_force(call_, EthoAgent(other), state));
    }
    Agent spawn(Name machine, const Vars &vars = {}) {
        return Agent{
            detail::ask<EthoAgent>(etho_call_spawn, call_, machine, detail::RawVars(vars))};
    }

private:
    const EthoCall *call_;
};

// How far an action has got. A value, or `{}`, means that it has ended with that result.
class Progress {
public:
    Progress() = default;
    template <class T, std::enable_if_t<std::is_convertible_v<T, Value>, int> = 0>
    Progress(T result) : result_(std::move(result)) {}
    // Call it again in the next tick.
    static Progress running() { return {etho_call_poll_again, {}}; }
    // Do not call it again: the host will give its ticket to World::finish.
    static Progress waiting() { return {etho_call_finish_later, {}}; }

private:
    friend class Callback;
    Progress(EthoStatus (*goes_on)(const EthoCall *), Value result)
        : goes_on_(goes_on), result_(std::move(result)) {}
    void answer(const EthoCall *call) const {
        detail::must(goes_on_ ? goes_on_(call) : etho_call_return(call, result_.raw()));
    }

    EthoStatus (*goes_on_)(const EthoCall *) = nullptr;
    Value result_;
};

// A lambda or a function. It takes a `Call &` if it likes, and then as many of the call's arguments
// as it likes, by their types. It returns nothing, a value or a Progress. If it throws, or a call
// in it fails, its agent faults.
class Callback {
public:
    Callback() = default;
    template <class F, class Signature = decltype(std::function(std::declval<F>())),
              std::enable_if_t<!std::is_same_v<F, Callback>, int> = 0>
    Callback(F function, detail::Place at = detail::Place::here())
        : place_(at), function_(run<F, Signature>),
          data_(new F(std::move(function)), [](void *data) { delete static_cast<F *>(data); }) {}

private:
    friend class Builder;
    friend class Library;

    // One callback for an action, and for its cancellation.
    static Callback action(Callback run, Callback cancel) {
        if (!run.function_) {
            return run;
        }
        auto both =
            std::make_shared<std::pair<Callback, Callback>>(std::move(run), std::move(cancel));
        return [both](Call &call) {
            const Callback &chosen = call.phase() == ETHO_PHASE_CANCEL ? both->second : both->first;
            if (chosen.function_) {
                chosen.function_(chosen.data_.get(), call.raw());
            }
        };
    }

    // The library owns the lambda from the call that the result is passed to.
    EthoCallback release() noexcept {
        return {std::exchange(function_, nullptr),
                {data_.release(), std::exchange(data_.get_deleter(), nullptr)}};
    }

    template <class F, class Signature>
    static void run(void *data, const EthoCall *raw) noexcept {
        Call call(raw);
        detail::Caught caught;
        caught.during(
            [&] { apply(*static_cast<F *>(data), call, static_cast<Signature *>(nullptr)); });
        if (caught && etho_call_fault(raw, caught.message().c_str()) != ETHO_OK) {
            etho_call_fault(raw, "an exception whose message is not UTF-8");
        }
    }

    template <class F, class R, class... A>
    static void apply(F &function, Call &call, std::function<R(A...)> *) {
        auto given = parameters<std::decay_t<A>...>(call, std::index_sequence_for<A...>{});
        if (detail::Caught::is_failing()) {
            return;
        }
        if constexpr (std::is_void_v<R>) {
            std::apply(function, std::move(given));
        } else {
            Progress(std::apply(function, std::move(given))).answer(call.raw());
        }
    }

    template <class... A, size_t... Index>
    static auto parameters([[maybe_unused]] Call &call, std::index_sequence<Index...>) {
        [[maybe_unused]] constexpr size_t calls = (size_t{0} + ... + std::is_same_v<A, Call>);
        return std::tuple<decltype(parameter<A>(call, 0))...>{parameter<A>(call, Index - calls)...};
    }

    template <class T>
    static decltype(auto) parameter(Call &call, [[maybe_unused]] size_t index) {
        if constexpr (std::is_same_v<T, Call>) {
            return (call);
        } else {
            return call.argument<T>(index);
        }
    }

    detail::Place place_{};
    void (*function_)(void *, const EthoCall *) = nullptr;
    std::unique_ptr<void, void (*)(void *)> data_{nullptr, nullptr};
};

} // namespace ethogram
