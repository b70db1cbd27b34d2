// Names and values.
#pragma once

#include "error.hpp"

#include <array>
#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace ethogram {

// An agent in a world. It goes stale when the agent despawns.
enum class Agent : EthoAgent { none };
// Names one host action or one queued push.
using Ticket = EthoTicket;
// The language's `duration`, `vec2` and `vec3`.
using Duration = std::chrono::nanoseconds;
using Vec2 = std::array<float, 2>;
using Vec3 = std::array<float, 3>;

class Builder;

namespace detail {

// Where an argument was written, for a builder's diagnostics.
struct Place {
    const char *file;
    int line;
    static Place here(const char *in = __builtin_FILE(), int at = __builtin_LINE()) {
        return {in, at};
    }
};

template <class Count, class Unit>
Duration nanoseconds(std::chrono::duration<Count, Unit> time) {
    if constexpr (std::is_floating_point_v<Count>) {
        return Duration(etho_nanoseconds_in(std::chrono::duration<double>(time).count()));
    } else {
        return std::chrono::round<Duration>(time);
    }
}

template <class T>
inline constexpr bool is_list = false;
template <class T>
inline constexpr bool is_list<std::vector<T>> = true;
template <class T>
inline constexpr bool is_map = false;
template <class Key, class T>
inline constexpr bool is_map<std::map<Key, T>> = true;

} // namespace detail

// A string argument, which it only points to. The default is none.
class Name {
public:
    Name(const char *name = nullptr, detail::Place at = detail::Place::here())
        : text_(name), place_(at) {}
    Name(const std::string &name, detail::Place at = detail::Place::here())
        : Name(name.c_str(), at) {}
    operator const char *() const { return text_; }

private:
    friend class Builder;
    const char *text_;
    detail::Place place_;
};

// A value of any of the language's types. As a time, an integer counts ticks.
class Value {
public:
    Value() = default;
    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    Value(T number) : held_(static_cast<Held<T>>(number)) {}
    template <class Count, class Unit>
    Value(std::chrono::duration<Count, Unit> time) : held_(detail::nanoseconds(time)) {}
    Value(Vec2 vector) : held_(vector) {}
    Value(Vec3 vector) : held_(vector) {}
    Value(std::string text) : held_(std::move(text)) {}
    Value(const char *text) : held_(std::string(text ? text : "")) {}
    Value(Agent agent) : held_(agent) {}
    // A vector of Values is a payload, so a list of those is made with `list`.
    template <class T, std::enable_if_t<!std::is_same_v<T, Value>, int> = 0>
    Value(const std::vector<T> &items)
        : Value(list(std::vector<Value>(items.begin(), items.end()))) {}
    template <class Key, class T>
    Value(const std::map<Key, T> &entries) : Value(pairs(ETHO_TYPE_MAP, entries)) {}

    static Value list(std::vector<Value> items) {
        return collect(ETHO_TYPE_LIST, std::move(items));
    }
    // Fields that have defaults may be left out.
    static Value record(const std::vector<std::pair<std::string, Value>> &fields) {
        return pairs(ETHO_TYPE_RECORD, fields);
    }

    explicit Value(const EthoValue &value) {
        const EthoData &data = value.data;
        switch (value.kind) {
        case ETHO_TYPE_BOOL: held_ = data.boolean != 0; break;
        case ETHO_TYPE_INT: held_ = data.integer; break;
        case ETHO_TYPE_FLOAT: held_ = data.number; break;
        case ETHO_TYPE_DURATION: held_ = Duration(data.nanoseconds); break;
        case ETHO_TYPE_VEC2: held_ = Vec2{data.vector[0], data.vector[1]}; break;
        case ETHO_TYPE_VEC3: held_ = Vec3{data.vector[0], data.vector[1], data.vector[2]}; break;
        case ETHO_TYPE_TEXT: held_ = std::string(data.text.data, data.text.length); break;
        case ETHO_TYPE_AGENT: held_ = Agent{data.agent}; break;
        case ETHO_TYPE_LIST:
        case ETHO_TYPE_MAP:
        case ETHO_TYPE_RECORD:
            *this = collect(value.kind, std::vector<Value>(data.parts.items,
                                                           data.parts.items + data.parts.count));
            break;
        default: break;
        }
    }

    EthoType type() const {
        const auto *collection = std::get_if<Collection>(&held_);
        return collection ? collection->kind : static_cast<EthoType>(held_.index());
    }

    // It fails if the value is no record, or has no such field.
    Value field(const std::string &name) const {
        const std::vector<Value> &all = parts(ETHO_TYPE_RECORD);
        for (size_t at = 0; at + 1 < all.size(); at += 2) {
            if (all[at] == name) {
                return all[at + 1];
            }
        }
        detail::fail({ETHO_ERROR_UNKNOWN_NAME, "the record has no field `" + name + "`"});
        return {};
    }

    // It fails if the value is of another type, or is an integer that T cannot hold. A list is read
    // as a std::vector, and a map as a std::map.
    template <class T>
    T as() const {
        if constexpr (std::is_same_v<T, Value>) {
            return *this;
        } else if constexpr (detail::is_list<T>) {
            T items;
            for (const Value &item : parts(ETHO_TYPE_LIST)) {
                items.push_back(item.as<typename T::value_type>());
            }
            return items;
        } else if constexpr (detail::is_map<T>) {
            T entries;
            const std::vector<Value> &all = parts(ETHO_TYPE_MAP);
            for (size_t at = 0; at + 1 < all.size(); at += 2) {
                entries.emplace(all[at].as<typename T::key_type>(),
                                all[at + 1].as<typename T::mapped_type>());
            }
            return entries;
        } else {
            const auto *held = std::get_if<Held<T>>(&held_);
            if (held && fits<T>(*held)) {
                return static_cast<T>(*held);
            }
            misread();
            return T{};
        }
    }

    // A text or a collection in it points into this.
    EthoValue raw() const {
        switch (type()) {
        case ETHO_TYPE_BOOL: return etho_bool(as<bool>());
        case ETHO_TYPE_INT: return etho_int(as<int64_t>());
        case ETHO_TYPE_FLOAT: return etho_float(as<float>());
        case ETHO_TYPE_DURATION: return etho_nanoseconds(as<Duration>().count());
        case ETHO_TYPE_VEC2: return etho_vec2(as<Vec2>()[0], as<Vec2>()[1]);
        case ETHO_TYPE_VEC3: return etho_vec3(as<Vec3>()[0], as<Vec3>()[1], as<Vec3>()[2]);
        case ETHO_TYPE_AGENT: return etho_agent(EthoAgent(as<Agent>()));
        default: break;
        }
        EthoValue value = etho_zero(type());
        if (const auto *text = std::get_if<std::string>(&held_)) {
            value.data.text = {text->data(), text->size()};
        } else if (const auto *collection = std::get_if<Collection>(&held_)) {
            value.data.parts = {collection->raw->data(), collection->raw->size()};
        }
        return value;
    }

    bool operator==(const Value &other) const { return held_ == other.held_; }
    bool operator!=(const Value &other) const { return held_ != other.held_; }

private:
    // It never changes, so its copies share it, and `raw` can point into `parts`.
    struct Collection {
        EthoType kind;
        std::shared_ptr<const std::vector<Value>> parts;
        std::shared_ptr<const std::vector<EthoValue>> raw;
        bool operator==(const Collection &other) const {
            return kind == other.kind && *parts == *other.parts;
        }
        bool operator!=(const Collection &other) const { return !(*this == other); }
    };

    static Value collect(EthoType kind, std::vector<Value> given) {
        auto all = std::make_shared<const std::vector<Value>>(std::move(given));
        auto raws = std::make_shared<std::vector<EthoValue>>();
        for (const Value &part : *all) {
            raws->push_back(part.raw());
        }
        Value whole;
        whole.held_ = Collection{kind, std::move(all), std::move(raws)};
        return whole;
    }

    template <class Entries>
    static Value pairs(EthoType kind, const Entries &entries) {
        std::vector<Value> all;
        for (const auto &[key, value] : entries) {
            all.emplace_back(key);
            all.emplace_back(value);
        }
        return collect(kind, std::move(all));
    }

    const std::vector<Value> &parts(EthoType kind) const {
        static const std::vector<Value> none;
        if (type() == kind) {
            return *std::get_if<Collection>(&held_)->parts;
        }
        misread();
        return none;
    }

    static void misread() {
        detail::fail({ETHO_ERROR_WRONG_TYPE, "the value is not of the type that it is read as"});
    }

    template <class T>
    using Held = std::conditional_t<
        std::is_floating_point_v<T>, float,
        std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, int64_t, T>>;

    template <class T>
    static bool fits([[maybe_unused]] const Held<T> &held) {
        if constexpr (std::is_same_v<Held<T>, int64_t>) {
            return static_cast<int64_t>(static_cast<T>(held)) == held &&
                   (std::is_signed_v<T> || held >= 0);
        } else {
            return true;
        }
    }

    // The alternatives are in the order of the EthoType constants.
    std::variant<std::monostate, bool, int64_t, float, Duration, Vec2, Vec3, std::string, Agent,
                 Collection>
        held_;
};

// An event's payload.
using Values = std::vector<Value>;
// Values for the parameters and variables of a new agent, by name.
using Vars = std::vector<std::pair<std::string, Value>>;

namespace detail {

struct Free {
    void operator()(const void *handle) const noexcept { etho_free(handle); }
};
template <class T>
using Handle = std::unique_ptr<T, Free>;

// These two point into what they are made from, and serve for one call.
struct RawValues {
    explicit RawValues(const Values &values) {
        for (const Value &value : values) {
            items.push_back(value.raw());
        }
    }
    operator EthoValues() const { return {items.data(), items.size()}; }
    std::vector<EthoValue> items;
};

struct RawVars {
    explicit RawVars(const Vars &vars) {
        for (const auto &[name, value] : vars) {
            items.push_back({name.c_str(), value.raw()});
        }
    }
    operator EthoVars() const { return {items.data(), items.size()}; }
    std::vector<EthoVar> items;
};

inline std::string text_of(const char *text) { return text ? text : ""; }

} // namespace detail
} // namespace ethogram
